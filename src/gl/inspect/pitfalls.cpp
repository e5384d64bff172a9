#include "gl/inspect/pitfalls.h"

#include "gl/context.h"
#include "raster/geometry/vertex_fetch.h"
#include "raster/pipeline/shader.h"

namespace tessera::gl::inspect {
namespace {

std::string samplerName(const Executable& executable, int sampler) {
    for (const glsl::Uniform& uniform : executable.uniforms()) {
        const int element = sampler - uniform.offset;
        if (isSampler(uniform.type.basic) && element >= 0 && element < uniform.elements)
            return uniform.isArray ? formatted("%s[%d]", uniform.name.c_str(), element) : uniform.name;
    }
    return {};
}

const char* attributeName(const Executable& executable, int location) {
    for (const glsl::Attribute& attribute : executable.attributes())
        if (location >= attribute.location && location < attribute.location + attribute.type.columns)
            return attribute.name.c_str();
    return "";
}

std::string whyLevelIsWrong(const Texture& texture, LevelIndex index) {
    constexpr std::array kFaces{"+X", "-X", "+Y", "-Y", "+Z", "-Z"};
    const Level& level = texture.level(index);
    const Extent wanted = texture.level().extent.atLevel(index.level);
    std::string which = formatted("level %d", index.level);
    if (texture.faces() > 1) which += formatted(" of face %s", kFaces[index.face]);
    if (level.slices.empty()) return which + " has no image";
    if (level.extent == wanted) return which + " differs in format or type from the first image";
    const auto sizeText = [&](Extent extent) {
        return formatted(texture.target() == TextureTarget::Volume ? "%dx%dx%d" : "%dx%d", extent.width,
                         extent.height, extent.depth);
    };
    return formatted("%s is %s and not %s", which.c_str(), sizeText(level.extent).c_str(),
                     sizeText(wanted).c_str());
}

std::string whyIncomplete(const Texture& texture) {
    const Level& base = texture.level();
    if (base.slices.empty()) return whyLevelIsWrong(texture, {});
    for (int mip = 0; mip < texture.chainLength(); mip++) {
        for (int face = 0; face < texture.faces(); face++) {
            if (texture.level({mip, face}).matches(*base.format, base.extent.atLevel(mip))) continue;
            std::string fault = whyLevelIsWrong(texture, {mip, face});
            if (mip == 0) return fault;
            return formatted(
                "GL_TEXTURE_MIN_FILTER asks for mipmaps, as it does by default, but %s; call "
                "glGenerateMipmap, "
                "or set the filter to GL_LINEAR",
                fault.c_str());
        }
    }
    return "its levels do not suit its parameters";
}

void checkSampler(const ObservedDraw& draw, int number, Findings& findings) {
    if (draw.command.textures[number]) return;
    const Executable::Sampler& sampler = draw.executable().samplers()[number];
    const Texture& texture = draw.context.textures.at(sampler.unit, sampler.target);
    const std::string name = samplerName(draw.executable(), number);
    if (texture.name == 0 && texture.level().slices.empty()) {
        findings.push_back(
            warning("no-texture",
                    formatted("sampler '%s' reads (0, 0, 0, 1), because no texture of its type is "
                              "bound to unit %d; see glActiveTexture, glBindTexture and glUniform1i",
                              name.c_str(), sampler.unit),
                    name));
        return;
    }
    const std::string label = texture.label.empty() ? "" : formatted(" \"%s\"", texture.label.c_str());
    const std::string why = whyIncomplete(texture);
    findings.push_back(warning(
        "incomplete-texture",
        formatted("sampler '%s' reads (0, 0, 0, 1), because texture %u%s on unit %d is incomplete: %s",
                  name.c_str(), texture.name, label.c_str(), sampler.unit, why.c_str()),
        name + why));
}

// An offset that no buffer could hold is an address in the program's memory.
const char* pointerHint(size_t offset) {
    return offset > INT32_MAX ? "; while a buffer is bound, a pointer argument is an offset into it" : "";
}

void checkArrayLength(const ObservedDraw& draw, int location, const raster::Census& census,
                      Findings& findings) {
    const raster::VertexInput& input = draw.command.inputs[location];
    if (!input.source.buffer || census.primitives == 0) return;
    const uint32_t last =
        input.divisor == 0 ? census.highestVertex : (draw.command.call.instances - 1) / input.divisor;
    const size_t size = input.source.buffer->size();
    const size_t offset = input.source.address;
    if (offset <= size && size_t{last} * input.stride + sizeOf(input.format) <= size - offset) return;
    const char* name = attributeName(draw.executable(), location);
    findings.push_back(warning(
        "short-buffer",
        formatted("attribute '%s' is read past the end of buffer %u: the draw uses element %u, at stride %u "
                  "from offset %zu, but the buffer has %zu bytes%s",
                  name, draw.context.vertices.bound->arrays[location].buffer->name, last, input.stride,
                  offset, size, pointerHint(offset)),
        name));
}

void checkAttribute(const ObservedDraw& draw, int location, const raster::Census& census,
                    Findings& findings) {
    const raster::VertexInput& input = draw.command.inputs[location];
    if (input.isArray) return checkArrayLength(draw, location, census, findings);
    const char* name = attributeName(draw.executable(), location);
    if (draw.context.vertices.bound->arrays[location].enabled) {
        findings.push_back(warning(
            "attribute-without-data",
            formatted(
                "attribute '%s' (location %d) is enabled but has no data; bind a buffer to GL_ARRAY_BUFFER "
                "before glVertexAttribPointer, and keep it",
                name, location),
            name));
    } else if ((draw.context.vertices.constantsSet >> location & 1) == 0) {
        findings.push_back(warning(
            "disabled-attribute",
            formatted("the shader reads attribute '%s', whose array is disabled, so every vertex gets "
                      "(0, 0, 0, 1); call glEnableVertexAttribArray(%d)",
                      name, location),
            name));
    }
}

// Programs often leave a test on while they draw a quad into a texture.
void reportMissingBuffer(const ObservedDraw& draw, const char* cause, const char* test, const char* buffer,
                         const char* attribute, Findings& findings) {
    if (const Framebuffer* framebuffer = draw.context.framebuffers.bound(Access::Draw)) {
        findings.push_back(ofAnyProgram(note(
            cause, formatted("%s is on, but framebuffer %u has no %s attachment, so every fragment passes",
                             test, framebuffer->name, buffer))));
        return;
    }
    findings.push_back(
        ofAnyProgram(warning(cause, formatted("%s is on, but the surface has no %s buffer, so every fragment "
                                              "passes; choose a config with %s above 0",
                                              test, buffer, attribute))));
}

void checkBuffers(const ObservedDraw& draw, Findings& findings) {
    const raster::RenderState& state = draw.command.state;
    const auto tests = [](raster::Compare compare) { return compare != raster::Compare::Always; };
    if (tests(state.depthCompare) && !draw.command.target.depth)
        reportMissingBuffer(draw, "no-depth-buffer", "GL_DEPTH_TEST", "depth", "EGL_DEPTH_SIZE", findings);
    if ((tests(state.frontStencil.compare) || tests(state.backStencil.compare)) &&
        !draw.command.target.stencil)
        reportMissingBuffer(draw, "no-stencil-buffer", "GL_STENCIL_TEST", "stencil", "EGL_STENCIL_SIZE",
                            findings);
}

void checkIndices(const raster::DrawCall& call, Findings& findings) {
    if (!call.indices.buffer) return;
    const size_t size = call.indices.buffer->size();
    const size_t offset = call.indices.address;
    if (offset <= size && size_t{call.count} * call.indexSize <= size - offset) return;
    findings.push_back(warning(
        "short-index-buffer",
        formatted(
            "the draw stops at the end of its index buffer, which has %zu bytes: count is %u, at %s each "
            "from offset %zu%s",
            size, call.count, counted(call.indexSize, "byte").c_str(), offset, pointerHint(offset))));
}

}  // namespace

void findPitfalls(const ObservedDraw& draw, const raster::Census& census, Findings& findings) {
    const raster::ShaderProgram& code = *draw.command.program;
    checkIndices(draw.command.call, findings);
    for (const int location : code.vertex().attributes) checkAttribute(draw, location, census, findings);
    for (const raster::Shader* shader : {&code.vertex(), &code.fragment()})
        for (const int sampler : shader->samplers) checkSampler(draw, sampler, findings);
    checkBuffers(draw, findings);
    if (census.notFinite == 0) return;
    findings.push_back(warning(
        "nan-position",
        formatted(
            "gl_Position is NaN or infinite in %llu of %s, which GL cannot draw; look for a division by "
            "zero or a normalized zero vector, in the shader and in its matrices",
            static_cast<unsigned long long>(census.notFinite),
            counted(census.primitives, nounOf(draw.command.call.topology)).c_str())));
}

}  // namespace tessera::gl::inspect
