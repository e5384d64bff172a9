#include "gl/state/renderer.h"

#include <bit>

namespace tessera::gl {

raster::VertexInput inputOf(const AttributeArray& array, const std::array<float, 4>& constant) {
    if (!array.suppliesValues()) return {.constant = constant};
    return {
        .isArray = true,
        .source = {array.buffer ? array.buffer->storage : nullptr,
                   reinterpret_cast<uintptr_t>(array.layout.pointer)},
        .format = array.layout.format,
        .stride = array.layout.byteStep,
        .divisor = array.divisor,
    };
}

void Renderer::useFixedState(const FixedState& state) {
    if (!fixedStateChanged_) return;
    queue_.setState(state.toRenderState());
    fixedStateChanged_ = false;
}

void Renderer::useProgram(const Executable& executable, const TextureUnits& textures) {
    if (executable.code().get() != program_) {
        queue_.setProgram(executable.code());
        program_ = executable.code().get();
        uniformsRevision_ = 0;
    }
    if (executable.wordsRevision() != uniformsRevision_) {
        queue_.setUniforms(executable.words());
        uniformsRevision_ = executable.wordsRevision();
    }
    int number = 0;
    for (const Executable::Sampler& sampler : executable.samplers()) {
        const raster::TextureRef& texture = textures.at(sampler.unit, sampler.target).sampled();
        if (texture.get() != textures_[number]) {
            queue_.setTexture(number, texture);
            textures_[number] = texture.get();
        }
        ++number;
    }
}

void Renderer::useAttributes(const Executable& executable, VertexState& vertices) {
    for (uint32_t left = executable.attributeMask(); left != 0; left &= left - 1) {
        const int location = std::countr_zero(left);
        const AttributeArray& array = vertices.bound->arrays[location];
        const Buffer* buffer = array.enabled ? array.buffer.get() : nullptr;
        if (buffer && buffer->mapping) {
            fail(GL_INVALID_OPERATION, "attribute %d is in buffer %u, which is mapped", location,
                 buffer->name);
        }

        const raster::Buffer* storage = buffer ? buffer->storage.get() : nullptr;
        const uint32_t bit = 1U << location;
        if (!(vertices.changed & bit) && storage == attributeBuffers_[location]) continue;
        queue_.setVertexInput(location, inputOf(array, vertices.constants[location]));
        attributeBuffers_[location] = storage;
        vertices.changed &= ~bit;
    }
}

}  // namespace tessera::gl
