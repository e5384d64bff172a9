#pragma once

#include <mutex>

#include "gl/objects/buffer.h"
#include "gl/objects/program.h"
#include "gl/objects/texture.h"

namespace tessera::gl {

// The objects that contexts share. The mutex guards the tables and everything in their objects, also when
// an object is reached through a binding. No code outside the driver's GL and raster layers runs under it.
struct ShareGroup {
    std::mutex mutex;
    NameTable<Buffer> buffers;
    NameTable<Texture> textures;
    NameTable<Renderbuffer> renderbuffers;
    ProgramTable programs;
};

}  // namespace tessera::gl
