#include "glsl/linker/uniforms.h"

namespace tessera::glsl {
namespace {

static_assert(2 * kMaxSamplersPerStage <= shader::kMaxSamplers, "the limit for each stage must be enough");

bool isActiveUniform(const Variable& global) { return global.storage == Storage::Uniform && global.isActive; }

// Words are packed tightly, so whatever fits by the specification's packing rules fits here.
void checkUniformsFit(const Shader& shader) {
    int words = 0;
    int samplers = 0;
    for (const Variable* uniform : shader.globals) {
        if (!isActiveUniform(*uniform)) continue;
        words += uniform->type.words();
        samplers += uniform->type.samplers();
        if (words - samplers > 4 * kMaxUniformVectors) {
            failToLink("the ", shader.stage, " exceeds the limit of ", kMaxUniformVectors,
                       " uniform vectors");
        }
        if (samplers > kMaxSamplersPerStage) {
            failToLink("the ", shader.stage, " exceeds the limit of ", kMaxSamplersPerStage, " samplers");
        }
    }
}

}  // namespace

void UniformAllocator::allocate(StageLayout& stage) {
    checkUniformsFit(stage.shader);
    for (const Variable* uniform : stage.shader.globals) {
        if (!isActiveUniform(*uniform)) continue;
        const auto [entry, isNew] =
            allocations_.try_emplace(uniform->name, Allocation{program_.uniformWords});
        Allocation& allocation = entry->second;
        if (isNew) flatten(std::string(uniform->name), uniform->type, allocation);
        stage.firstWords[uniform->number] = allocation.firstWord;
        stage.samplers.insert(stage.samplers.end(), allocation.samplers.begin(), allocation.samplers.end());
    }
}

// A sampler takes a word too, which nothing reads, so that a uniform is laid out like any other value.
void UniformAllocator::flatten(const std::string& name, const Type& type, Allocation& allocation) {
    if (type.isStruct()) {
        for (const Member& member : type.structure->members) {
            flatten(concatenate(name, ".", member.name), member.type, allocation);
        }
        return;
    }
    if (type.structure) {
        for (int i = 0; i < type.length; ++i)
            flatten(concatenate(name, "[", i, "]"), type.element(), allocation);
        return;
    }
    const int elements = std::max(type.length, 1);
    const int offset = isSampler(type.basic) ? program_.samplers : program_.uniformWords;
    program_.uniforms.push_back(
        {name, {type.basic, type.rows, type.columns}, type.isArray(), elements, offset});
    for (int i = 0; isSampler(type.basic) && i < elements; ++i) {
        allocation.samplers.push_back({program_.uniformWords + i, program_.samplers++, type.basic});
    }
    program_.uniformWords += type.words();
}

}  // namespace tessera::glsl
