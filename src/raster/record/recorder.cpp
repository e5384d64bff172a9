#include "raster/record/recorder.h"

#include "base/float_mode.h"

namespace tessera::raster {
namespace {

SamplerKey samplerKeyOf(const TextureRef& texture) { return texture ? texture->key() : SamplerKey{}; }

}  // namespace

void Recorder::setTarget(const Target& target) {
    if (target == target_) return;
    submitPass();
    target_ = target;
}

void Recorder::setState(const RenderState& state) {
    state_ = state;
    stale_ |= kConstants | kFragmentStage;
}

void Recorder::setProgram(const ShaderProgramRef& program) {
    if (program == program_) return;
    program_ = program;
    vertexStage_.reset();
    fragmentStage_.reset();
    stale_ |= kEverything & ~kConstants;
}

void Recorder::setUniforms(std::span<const uint32_t> words) {
    uniforms_.assign(words.begin(), words.end());
    stale_ |= kUniforms;
}

void Recorder::setTexture(int sampler, const TextureRef& texture) {
    if (texture == textures_[sampler]) return;
    if (samplerKeyOf(texture) != samplerKeyOf(textures_[sampler])) stale_ |= kVertexStage | kFragmentStage;
    textures_[sampler] = texture;
    stale_ |= kTextures;
}

void Recorder::setVertexInput(int location, const VertexInput& input) {
    VertexInput& current = inputs_[location];
    if (keyOf(input) != keyOf(current)) stale_ |= kVertexStage | kHeldBuffers;
    if (input.source.buffer != current.source.buffer) stale_ |= kHeldBuffers;
    current = input;
    stale_ |= kStreams;
}

void Recorder::setQuery(const SamplesPassed& query) {
    if (query == query_) return;
    query_ = query;
    stale_ |= kQuery | kFragmentStage;
}

void Recorder::setMeter(const DrawMeterRef& meter) {
    meter_ = meter;
    stale_ |= kQuery;
}

Pass& Recorder::openPass() {
    if (!pass_) pass_ = std::make_unique<Pass>(target_, timeline_.faults());
    return *pass_;
}

void Recorder::submitPass() {
    stale_ = kEverything;
    if (pass_) timeline_.submit(std::move(pass_));
}

void Recorder::submitPassIfFull() {
    if (pass_ && pass_->weight() >= Timeline::kFullWeight) submitPass();
}

void Recorder::draw(const DrawCall& call) {
    Elements elements = elementsOf(call);
    if (!program_ || call.instances == 0 || primitiveCount(call.topology, elements.count) == 0) return;

    // Such a draw has a pass to itself, so that it reads what was drawn before it and nothing after.
    const bool feedsBack = (stale_ & kTextures) != 0 && samplesTarget();
    if (feedsBack) submitPass();
    refreshDraw(kindOf(call.topology));
    if (feedsBack) pass_->renderOnOneThread();

    if (!constants_->bounds.empty()) {
        if (elements.indices && !call.indices.buffer)
            elements.indices =
                pass_->arena().copy(elements.indices, size_t{elements.count} * elements.indexSize);
        refreshStreams(elements, call.instances);
        addChunks(call, {draw_, streams_, elements});
    }
    feedsBack ? submitPass() : submitPassIfFull();
}

bool Recorder::samplesTarget() {
    const Pass& pass = openPass();
    for (const Shader* shader : {&program_->vertex(), &program_->fragment()}) {
        for (const int sampler : shader->samplers) {
            const Texture* texture = textures_[sampler].get();
            if (!texture || pass.retains(texture)) continue;
            for (const ImageRef& image : texture->images())
                if (pass.drawsTo(*image)) return true;
        }
    }
    return false;
}

void Recorder::refreshDraw(PrimitiveKind kind) {
    if (kind != vertexKey_.kind) {
        vertexKey_.kind = kind;
        stale_ |= kVertexStage | kFragmentStage;
    }
    if ((stale_ & kDrawRecord) == 0) return;
    Pass& pass = openPass();
    Arena& arena = pass.arena();
    if (stale_ & kConstants) {
        const ScopedFloatMode floatMode;
        constants_ = arena.make<Constants>(state_, target_);
    }
    if (stale_ & kUniforms)
        uniformWords_ = reinterpret_cast<const uint32_t*>(
            arena.copy(uniforms_.data(), uniforms_.size() * sizeof(uint32_t)));
    if (stale_ & kTextures) refreshTextures();
    if (stale_ & kVertexStage) refreshVertexStage();
    if (stale_ & kFragmentStage) refreshFragmentStage();
    pass.retain(query_);
    pass.retain(meter_);
    draw_ = arena.make<Draw>(nullptr, vertexStage_.get(), fragmentStage_.get(), constants_, uniformWords_,
                             descriptors_, query_.get(), meter_.get());
    stale_ &= ~kDrawRecord;
    // A record is abandoned as a whole, so a draw that can overrun its budget does not share one.
    if (program_->vertex().loops || program_->fragment().loops) stale_ |= kOwnRecord;
}

void Recorder::collectSamplerKeys(const Shader& shader, std::vector<SamplerKey>& keys) const {
    keys.clear();
    for (const int sampler : shader.samplers) keys.push_back(samplerKeyOf(textures_[sampler]));
}

void Recorder::refreshVertexStage() {
    vertexKey_.attributes.clear();
    for (const int location : program_->vertex().attributes)
        vertexKey_.attributes.push_back(keyOf(inputs_[location]));
    collectSamplerKeys(program_->vertex(), vertexKey_.samplers);
    if (!vertexStage_ || vertexStage_->key != vertexKey_) vertexStage_ = program_->vertexStage(vertexKey_);
    pass_->addWeight(pass_->retain(vertexStage_)->weight.take());
}

void Recorder::refreshFragmentStage() {
    FragmentKey& key = fragmentKey_;
    key.shape = {vertexKey_.kind, target_.samples};
    key.tests = DepthStencilKey(state_, target_);
    for (size_t output = 0; output < key.colors.size(); output++)
        key.colors[output] =
            target_.colors[output] ? std::optional(target_.colors[output]->format()) : std::nullopt;
    key.blend = state_.blend;
    key.alphaToCoverage = state_.alphaToCoverage && target_.samples > 1;
    key.countsSamples = query_ != nullptr;
    collectSamplerKeys(program_->fragment(), key.samplers);
    if (!fragmentStage_ || fragmentStage_->key != key) fragmentStage_ = program_->fragmentStage(key);
    pass_->addWeight(pass_->retain(fragmentStage_)->weight.take());
}

void Recorder::refreshTextures() {
    const std::vector<int>& vertexSamplers = program_->vertex().samplers;
    const std::vector<int>& fragmentSamplers = program_->fragment().samplers;
    const int count = 1 + std::max(vertexSamplers.empty() ? -1 : vertexSamplers.back(),
                                   fragmentSamplers.empty() ? -1 : fragmentSamplers.back());
    const void** descriptors = pass_->arena().makeArray<const void*>(count);
    for (const std::vector<int>* samplers : {&vertexSamplers, &fragmentSamplers}) {
        for (const int sampler : *samplers) {
            const TextureRef& texture = textures_[sampler];
            if (texture) pass_->sample(texture);
            descriptors[sampler] = texture ? texture->descriptor() : nullptr;
        }
    }
    descriptors_ = descriptors;

    // Geometry normally runs ahead of earlier passes, but not if it samples what they may be drawing.
    vertexTexturesReady_ = 0;
    if (vertexSamplers.empty()) return;
    const auto images = std::make_shared<ImageUses>();
    for (const int sampler : vertexSamplers)
        if (const TextureRef& texture = textures_[sampler])
            for (const ImageRef& image : texture->images()) images->emplace_back(image);
    timeline_.submit(makeSettleJob(images));
    vertexTexturesReady_ = timeline_.lastSerial();
}

void Recorder::refreshStreams(const Elements& elements, uint32_t instances) {
    if ((stale_ & kStreams) == 0) return;
    const std::vector<int>& locations = program_->vertex().attributes;
    streams_ = captureStreams(inputs_, locations, elements, instances, pass_->arena());
    // The caller's own memory can change with no call to say so.
    if (std::none_of(locations.begin(), locations.end(),
                     [&](int location) { return isClientArray(inputs_[location]); }))
        stale_ &= ~kStreams;
}

void Recorder::addChunks(const DrawCall& call, Chunk chunk) {
    const uint32_t perInstance = primitiveCount(call.topology, chunk.elements.count);
    const PrimitiveKind kind = kindOf(call.topology);
    const size_t primitiveWeight = sizeof(Binned) + static_cast<size_t>(kind) * vertexStage_->layout.stride();
    std::shared_ptr<Arena> captured;
    const Draw* firstPart = chunk.draw;
    if (call.part) {
        chunk.instance = static_cast<uint32_t>(call.part->first / perInstance);
        chunk.firstPrimitive = static_cast<uint32_t>(call.part->first % perInstance);
    }
    for (uint64_t left = call.part ? call.part->count : uint64_t{perInstance} * call.instances;;) {
        bool fresh = false;
        GeometryBatch& batch = pass_->batchWithRoom(fresh);
        if (fresh) stale_ |= kHeldBuffers;
        holdBuffers(batch, call, chunk.elements);
        batch.after = std::max(batch.after, vertexTexturesReady_);
        chunk.primitives = static_cast<uint32_t>(std::min<uint64_t>(left, batch.room()));
        batch.add(chunk);
        pass_->addWeight(sizeof(Chunk) + chunk.primitives * primitiveWeight);
        pass_->closeBatchIfFull();

        left -= chunk.primitives;
        if (left == 0 || firstPart->abandoned) return;
        chunk.instance += (chunk.firstPrimitive + chunk.primitives) / perInstance;
        chunk.firstPrimitive = (chunk.firstPrimitive + chunk.primitives) % perInstance;
        if (pass_->weight() < Timeline::kFullWeight) continue;

        // The draw goes on in a new pass, with the streams and indices that it captured in the first.
        if (!captured) captured = pass_->sharedArena();
        const bool oneThread = pass_->rendersOnOneThread();
        submitPass();
        refreshDraw(kind);
        if (oneThread) pass_->renderOnOneThread();
        pass_->retain(captured);
        draw_->firstPart = firstPart;
        chunk.draw = draw_;
    }
}

void Recorder::holdBuffer(GeometryBatch& batch, const BufferRef& buffer) {
    batch.hold(buffer);
    pass_->addWeight(buffer->takeWeight());
}

void Recorder::holdBuffers(GeometryBatch& batch, const DrawCall& call, const Elements& elements) {
    const bool hold = (stale_ & kHeldBuffers) != 0;
    const Buffer* previous = nullptr;
    for (const int location : program_->vertex().attributes) {
        const VertexInput& input = inputs_[location];
        if (!input.isArray || !input.source.buffer) continue;
        noteRead(input, elements);
        if (hold && std::exchange(previous, input.source.buffer.get()) != input.source.buffer.get())
            holdBuffer(batch, input.source.buffer);
    }
    if (hold) heldIndices_ = nullptr;
    stale_ &= ~kHeldBuffers;
    if (const BufferRef& buffer = call.indices.buffer; buffer && elements.indices) {
        buffer->noteRead(call.indices.address,
                         call.indices.address + size_t{elements.count} * elements.indexSize);
        if (buffer.get() != heldIndices_) holdBuffer(batch, buffer);
        heldIndices_ = buffer.get();
    }
}

void Recorder::clear(const Clear& clear) {
    const ClearOp op = clearEncoder_.encode(clear, target_);
    if (op.area.empty()) return;
    Pass& pass = openPass();
    bool fresh = false;
    GeometryBatch& batch = pass.batchWithRoom(fresh);
    if (fresh) stale_ |= kHeldBuffers;
    batch.addClear(*pass.arena().make<Draw>(pass.arena().make<ClearOp>(op)));
    submitPassIfFull();
}

}  // namespace tessera::raster
