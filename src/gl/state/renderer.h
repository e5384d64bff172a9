#pragma once

#include "gl/objects/executable.h"
#include "gl/state/fixed_state.h"
#include "gl/state/texture_units.h"
#include "gl/state/vertex_state.h"
#include "raster/queue.h"

namespace tessera::gl {

raster::VertexInput inputOf(const AttributeArray& array, const std::array<float, 4>& constant);

// A context's queue, with a memory of the state that it has been given, so that a draw passes on only what
// has changed. The context's own state says when it changes. Another context may change a shared object, so
// those are compared at each draw; the queue keeps alive what it was given, so an address identifies it.
class Renderer {
public:
    raster::Queue& queue() { return queue_; }

    void fixedStateChanged() { fixedStateChanged_ = true; }

    void useTarget(const raster::Target& target) {
        if (target == target_) return;
        queue_.setTarget(target);
        target_ = target;
    }
    // Lets go of the target's images. Whoever else sets the queue's target must call this before GL next
    // draws.
    void dropTarget() {
        target_ = {};
        queue_.setTarget(target_);
    }
    void useFixedState(const FixedState& state);
    void useProgram(const Executable& executable, const TextureUnits& textures);
    // Fails if an array that the program reads is in a mapped buffer.
    void useAttributes(const Executable& executable, VertexState& vertices);

private:
    raster::Queue queue_;
    raster::Target target_;
    bool fixedStateChanged_ = true;
    const raster::ShaderProgram* program_ = nullptr;
    uint64_t uniformsRevision_ = 0;
    std::array<const raster::Texture*, shader::kMaxSamplers> textures_{};
    std::array<const raster::Buffer*, kMaxAttributes> attributeBuffers_{};
};

}  // namespace tessera::gl
