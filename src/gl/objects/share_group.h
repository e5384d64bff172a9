#pragma once

#include <mutex>

#include "gl/objects/buffer.h"
#include "gl/objects/program.h"
#include "gl/objects/texture.h"

namespace tessera::gl {

// The objects that contexts share. The mutex guards the tables and everything in their objects, also when
// an object is reached through a binding. None of the program's code runs under it.
struct ShareGroup {
    std::mutex mutex;
    NameTable<Buffer> buffers;
    NameTable<Texture> textures;
    NameTable<Renderbuffer> renderbuffers;
    ProgramTable programs;
};

}  // namespace tessera::gl
