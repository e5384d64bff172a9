#pragma once

#include <memory>
#include <vector>

#include "raster/geometry/vertex_stage.h"
#include "raster/queue.h"
#include "raster/record/clear_encoder.h"
#include "raster/record/timeline.h"
#include "raster/record/vertex_capture.h"

namespace tessera::raster {

// Holds the current state, and records draws and clears into a pass. Each part of the state is copied into
// the pass when a draw first needs it after a change, so a draw costs in proportion to what changed.
class Recorder {
public:
    explicit Recorder(Timeline& timeline) : timeline_(timeline) {}

    // See Queue for these.
    void setTarget(const Target& target);
    void setState(const RenderState& state);
    void setProgram(const ShaderProgramRef& program);
    void setUniforms(std::span<const uint32_t> words);
    void setTexture(int sampler, const TextureRef& texture);
    void setVertexInput(int location, const VertexInput& input);
    void setQuery(const SamplesPassed& query);
    void setMeter(const DrawMeterRef& meter);
    void draw(const DrawCall& call);
    void clear(const Clear& clear);

    // The pass being recorded, or null.
    Pass* pass() const { return pass_.get(); }
    void submitPass();
    void submitPassIfFull();

private:
    // What the next draw has to make anew.
    enum Stale : uint32_t {
        kConstants = 1,
        kUniforms = 2,
        kTextures = 4,
        kVertexStage = 8,
        kFragmentStage = 16,
        kQuery = 32,
        kOwnRecord = 64,
        kDrawRecord = 127,
        kStreams = 128,
        kHeldBuffers = 256,
        kEverything = 511,
    };

    Pass& openPass();
    bool samplesTarget();
    void refreshDraw(PrimitiveKind kind);
    void refreshVertexStage();
    void refreshFragmentStage();
    void refreshTextures();
    void collectSamplerKeys(const Shader& shader, std::vector<SamplerKey>& keys) const;
    void refreshStreams(const Elements& elements, uint32_t instances);
    void addChunks(const DrawCall& call, Chunk chunk);
    void holdBuffer(GeometryBatch& batch, const BufferRef& buffer);
    void holdBuffers(GeometryBatch& batch, const DrawCall& call, const Elements& elements);

    Timeline& timeline_;
    std::unique_ptr<Pass> pass_;
    uint32_t stale_ = kEverything;

    Target target_;
    RenderState state_;
    ShaderProgramRef program_;
    std::vector<uint32_t> uniforms_;
    std::array<TextureRef, shader::kMaxSamplers> textures_;
    VertexInputs inputs_;
    SamplesPassed query_;
    DrawMeterRef meter_;

    // Kept between draws only so that their vectors need no allocation.
    VertexKey vertexKey_;
    FragmentKey fragmentKey_;
    std::shared_ptr<const VertexStage> vertexStage_;
    std::shared_ptr<const FragmentStage> fragmentStage_;

    // These point into the pass.
    const Constants* constants_ = nullptr;
    const uint32_t* uniformWords_ = nullptr;
    const void* const* descriptors_ = nullptr;
    Draw* draw_ = nullptr;
    const VertexStream* streams_ = nullptr;
    const Buffer* heldIndices_ = nullptr;
    uint64_t vertexTexturesReady_ = 0;

    ClearEncoder clearEncoder_;
};

}  // namespace tessera::raster
