// Sequences of GL calls that are mostly valid, so that they reach the rasterizer, with extreme numbers among
// them. Each pointer leads to exactly as much memory as the call may touch.
#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "fuzz/random_shader.h"
#include "support/test_context.h"

namespace tessera::fuzz {
namespace {

using Bytes = std::vector<uint8_t>;

struct PixelFormat {
    GLenum format;
    GLenum type;
    int bytes;
};

// clang-format off
constexpr PixelFormat kPixelFormats[] = {
    {GL_RGBA, GL_UNSIGNED_BYTE, 4}, {GL_RGBA, GL_UNSIGNED_BYTE, 4}, {GL_RGBA, GL_UNSIGNED_BYTE, 4},
    {GL_RGB, GL_UNSIGNED_BYTE, 3}, {GL_BGRA_EXT, GL_UNSIGNED_BYTE, 4}, {GL_ALPHA, GL_UNSIGNED_BYTE, 1},
    {GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, 2}, {GL_RED_EXT, GL_UNSIGNED_BYTE, 1}, {GL_RGB, GL_UNSIGNED_SHORT_5_6_5, 2},
    {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, 2}, {GL_SRGB_ALPHA_EXT, GL_UNSIGNED_BYTE, 4}, {GL_RGBA, GL_HALF_FLOAT_OES, 8},
    {GL_RGB, GL_HALF_FLOAT_OES, 6}, {GL_RGBA, GL_FLOAT, 16}, {GL_RG_EXT, GL_FLOAT, 8},
    {GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, 2}, {GL_DEPTH_STENCIL_OES, GL_UNSIGNED_INT_24_8_OES, 4}};
constexpr GLenum kSizedFormats[] = {
    GL_RGBA8_OES, GL_RGB565, GL_RGB5_A1, GL_RG8_EXT, GL_RGBA16F_EXT, GL_SRGB8_ALPHA8_EXT, GL_DEPTH_COMPONENT16,
    GL_DEPTH24_STENCIL8_OES, GL_STENCIL_INDEX8, GL_ETC1_RGB8_OES};
constexpr GLenum kCapabilities[] = {
    GL_BLEND, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_SCISSOR_TEST, GL_CULL_FACE, GL_POLYGON_OFFSET_FILL, GL_DITHER,
    GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE};
constexpr GLenum kBlendFactors[] = {
    GL_ONE, GL_ZERO, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_DST_COLOR, GL_ONE_MINUS_DST_ALPHA, GL_CONSTANT_COLOR,
    GL_SRC_ALPHA_SATURATE};
constexpr GLenum kStencilOps[] = {GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_DECR_WRAP, GL_INVERT};
constexpr GLenum kAttachments[] = {
    GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1_EXT, GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT};
constexpr GLenum kAttributeTypes[] = {
    GL_FLOAT, GL_FLOAT, GL_BYTE, GL_UNSIGNED_BYTE, GL_SHORT, GL_UNSIGNED_SHORT, GL_FIXED, GL_HALF_FLOAT_OES};

constexpr const char* kVertexShaders[] = {
    "void main() { v = extra * u[0] + position; gl_Position = position; gl_PointSize = u[1].x; }",
    "uniform sampler2D heights;"
    "void main() { v = u[int(extra.x)] + texture2DLod(heights, extra.xy, u[1].y); gl_Position = position * v + u[2]; }"};
constexpr const char* kFragmentBodies[] = {
    "gl_FragColor = v;",
    "gl_FragColor = texture2D(image, v.xy);",
    "gl_FragColor = texture2DProj(image, v, u[3].x) * texture2D(image, gl_PointCoord); if (v.z > 0.5) discard;",
    "gl_FragColor = textureCube(cube, v.xyz) + gl_LastFragData[0];",
    "gl_FragData[0] = texture3D(volume, v.xyz); gl_FragData[1] = v; gl_FragDepthEXT = v.w;",
    "vec4 a[20]; a[int(v.x * 9.0)] = v; gl_FragColor = texture2DGradEXT(image, a[int(u[3].y)].xy, u[1].zw, v.zw);"};
constexpr const char* kFragmentHead = R"(
    #extension GL_OES_texture_3D : require
    #extension GL_EXT_frag_depth : require
    #extension GL_EXT_shader_texture_lod : require
    #extension GL_EXT_shader_framebuffer_fetch : require
    precision highp float;
    uniform vec4 u[4]; uniform sampler2D image; uniform samplerCube cube; uniform sampler3D volume; varying vec4 v;)";
// clang-format on

constexpr std::array<GLuint, 4> kNames{1, 2, 3, 4};
constexpr int kMaxVertices = 256;
constexpr int kMaxStride = 40;

GLuint usePair(const char* vertex, const std::string& fragment) {
    const std::string head = "attribute vec4 position, extra; uniform vec4 u[4]; varying vec4 v;";
    return test::useProgram(head + vertex, fragment);
}

// Programs outlive a sequence, or most of the time would go into compiling the same kernels.
struct Library {
    Library() {
        for (const char* vertex : kVertexShaders)
            for (const std::string body : kFragmentBodies)
                programs.push_back(usePair(vertex, kFragmentHead + ("void main() {" + body + "}")));
    }

    test::TestContext context;
    std::vector<GLuint> programs;
};

class Sequence {
public:
    Sequence(Choices in, const Library& library)
        : in_(in),
          library_(library),
          context_({.width = 1 + in_.below(150),
                    .height = 1 + in_.below(150),
                    .samples = in_.oneIn(4) ? 4 : 0,
                    .shareWith = library.context.context()}) {}

    void run() {
        furnish();
        using Step = void (Sequence::*)();
        constexpr Step kSteps[] = {&Sequence::draw,        &Sequence::draw,        &Sequence::setState,
                                   &Sequence::setProgram,  &Sequence::setVertices, &Sequence::setTexture,
                                   &Sequence::fillTexture, &Sequence::setTarget,   &Sequence::movePixels};
        while (!in_.exhausted()) (this->*in_.from(kSteps))();
        for (const auto remove : {glDeleteTextures, glDeleteBuffers, glDeleteRenderbuffers})
            remove(kNames.size(), kNames.data());
    }

private:
    GLuint name() { return in_.below(kNames.size() + 1); }
    GLsizei size() { return in_.oneIn(4) ? in_.below(140) : in_.from({16, 16, 16, 1, 4, 64}); }
    GLint level() { return in_.oneIn(4) ? in_.below(15) : 0; }
    GLint offset() { return in_.oneIn(2) ? integer() : 0; }
    GLenum compare() { return GL_NEVER + in_.below(8); }
    GLenum face() { return in_.oneIn(3) ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + in_.below(6) : GL_TEXTURE_2D; }
    GLenum textureTarget() {
        return in_.from({GL_TEXTURE_2D, GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D_OES});
    }
    GLenum bufferTarget() { return in_.from({GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER}); }
    GLbitfield buffers() { return in_.from({0x4000, 0x4500, 0x100, 0x400, 0x500}); }

    GLint integer() {
        if (in_.oneIn(6))
            return in_.from({INT_MAX, INT_MAX - 1, INT_MIN, INT_MIN + 1, 1 << 30, 8192, -8192, 65536});
        return in_.oneIn(2) ? in_.below(160) - 10 : in_.below(8);
    }

    float number() {
        if (in_.oneIn(12))
            return in_.from({NAN, INFINITY, -INFINITY, 3e38f, -1e20f, 1e-38f, -1e-10f, 4e9f, 500.f});
        return static_cast<float>(in_.below(41) - 16) / 16;
    }

    // Repeats a few numbers, so that a large block costs little input.
    Bytes data(size_t size) {
        std::array<float, 13> pattern{};
        for (float& value : pattern) value = number();
        Bytes bytes(size);
        for (size_t at = 0; at < size; at += sizeof pattern)
            std::memcpy(&bytes[at], pattern.data(), std::min(sizeof pattern, size - at));
        return bytes;
    }

    Bytes pixels(const PixelFormat& format, int width, int rows) {
        const int alignment = in_.from({1, 2, 4, 8});
        for (const GLenum parameter : {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT})
            glPixelStorei(parameter, alignment);
        const int pitch = (width * format.bytes + alignment - 1) / alignment * alignment;
        return data(width == 0 || rows == 0 ? 0 : (rows - 1) * pitch + width * format.bytes);
    }

    void furnish() {
        const Bytes texels = data(16 * 16 * 4);
        const auto fill = [&](GLenum target) {
            glTexImage2D(target, 0, GL_RGBA, 16, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
        };
        glBindTexture(GL_TEXTURE_2D, 1);
        fill(GL_TEXTURE_2D);
        for (int side = 0; side < 6; ++side) fill(GL_TEXTURE_CUBE_MAP_POSITIVE_X + side);
        glTexImage3DOES(GL_TEXTURE_3D_OES, 0, GL_RGBA, 8, 8, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
        for (const GLenum target : {GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D_OES})
            glGenerateMipmap(target);
        glBindFramebuffer(GL_FRAMEBUFFER, 1);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 1, 0);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glBindBuffer(GL_ARRAY_BUFFER, 1);
        glBufferData(GL_ARRAY_BUFFER, std::ssize(texels), texels.data(), GL_STATIC_DRAW);
        glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
        glEnableVertexAttribArray(0);
        glGenQueriesEXT(1, &query_);
        use(in_.from(library_.programs));
    }

    void use(GLuint program) {
        glUseProgram(program);
        glUniform4fv(glGetUniformLocation(program, "u"), 4, reinterpret_cast<const float*>(data(64).data()));
    }

    void setProgram() {
        if (!in_.oneIn(32)) return use(in_.from(library_.programs));
        const GLuint program = usePair(kVertexShaders[0], "#define N(x) (x)\n" + randomShader(in_));
        glDeleteProgram(program);
    }

    // Indices from a buffer may be anything, so they must not meet an array in the caller's memory.
    void draw() {
        const GLenum mode = in_.below(GL_TRIANGLE_FAN + 1);
        const GLsizei count = in_.below(in_.oneIn(8) ? kMaxVertices / 2 : 12);
        const GLsizei instances = in_.oneIn(4) ? in_.below(12) : 1;
        const GLenum type = in_.from({GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT});
        switch (in_.below(6)) {
            case 0: return glClear(buffers());
            case 1: return drawFromClient(mode, count, instances);
            case 2:
                glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 1 + in_.below(2));
                return glDrawElementsInstancedEXT(mode, count, type, bufferOffset(), instances);
            default: return glDrawArraysInstancedEXT(mode, offset(), count, instances);
        }
    }

    void drawFromClient(GLenum mode, GLsizei count, GLsizei instances) {
        Bytes indices(count);
        for (uint8_t& index : indices) index = in_.below(kMaxVertices);
        const int last = count == 0 ? 0 : *std::max_element(indices.begin(), indices.end());
        const int stride = 1 + in_.below(kMaxStride);
        const int components = 1 + in_.below(4);
        const Bytes vertices = data(last * stride + components * sizeof(float));
        for (const GLenum target : {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER}) glBindBuffer(target, 0);
        glVertexAttribDivisorEXT(0, 0);
        glVertexAttribPointer(0, components, GL_FLOAT, GL_FALSE, stride, vertices.data());
        glDrawElementsInstancedEXT(mode, count, GL_UNSIGNED_BYTE, indices.data(), instances);
        pointIntoBuffer(0);
    }

    const void* bufferOffset() { return reinterpret_cast<const void*>(static_cast<intptr_t>(offset())); }

    void pointIntoBuffer(GLuint location) {
        glBindBuffer(GL_ARRAY_BUFFER, 1 + in_.below(2));
        glVertexAttribPointer(location, 4 - in_.below(4), in_.from(kAttributeTypes), in_.below(2),
                              std::max(offset(), 0), bufferOffset());
    }

    void setVertices() {
        const GLuint location = in_.below(2);
        const GLenum target = bufferTarget();
        const Bytes bytes = data(in_.below(256) * in_.from({1, 16}));
        switch (in_.below(9)) {
            case 0: return glEnableVertexAttribArray(location);
            case 1: return glDisableVertexAttribArray(location);
            case 2: return pointIntoBuffer(location);
            case 3: return glVertexAttribDivisorEXT(location, offset());
            case 4: return glVertexAttrib4f(location, number(), number(), number(), number());
            case 5: return glBindBuffer(target, name());
            case 6: return glBufferData(target, std::ssize(bytes), bytes.data(), GL_DYNAMIC_DRAW);
            case 7: return glBufferSubData(target, offset(), std::ssize(bytes), bytes.data());
            default:
                const GLbitfield access = GL_MAP_WRITE_BIT_EXT | in_.below(64);
                if (void* mapped = glMapBufferRangeEXT(target, offset(), std::ssize(bytes), access))
                    std::copy(bytes.begin(), bytes.end(), static_cast<uint8_t*>(mapped));
                glUnmapBufferOES(target);
        }
    }

    void setState() {
        switch (in_.below(18)) {
            case 0: return glDisable(in_.from(kCapabilities));
            case 1: return glViewport(offset(), offset(), integer(), integer());
            case 2: return glScissor(offset(), offset(), integer(), integer());
            case 3: return glBlendFunc(in_.from(kBlendFactors), in_.from(kBlendFactors));
            case 4: return glBlendEquation(in_.from({GL_FUNC_ADD, GL_FUNC_REVERSE_SUBTRACT, GL_MIN_EXT}));
            case 5: return glBlendColor(number(), number(), number(), number());
            case 6: return glColorMask(in_.below(2), in_.below(2), GL_TRUE, in_.below(2));
            case 7: return glDepthFunc(compare()), glDepthMask(in_.below(2));
            case 8: return glDepthRangef(number(), number()), glPolygonOffset(number(), number());
            case 9:
                return glStencilFuncSeparate(in_.from({GL_FRONT, GL_BACK}), compare(), integer(), integer());
            case 10: return glStencilOp(in_.from(kStencilOps), in_.from(kStencilOps), in_.from(kStencilOps));
            case 11: return glLineWidth(number() * 9), glSampleCoverage(number(), in_.below(2));
            case 12:
                return glClearColor(number(), number(), 0, 1), glClearDepthf(number()),
                       glClearStencil(integer());
            case 13: return glBeginQueryEXT(GL_ANY_SAMPLES_PASSED_EXT, query_);
            case 14: return glEndQueryEXT(GL_ANY_SAMPLES_PASSED_EXT), glFlush();
            default: return glEnable(in_.from(kCapabilities));
        }
    }

    void setTexture() {
        const GLenum target = textureTarget();
        const GLuint texture = name();
        switch (in_.below(8)) {
            case 0: return glBindTexture(target, texture);
            case 1:
                return glTexParameteri(target, GL_TEXTURE_MIN_FILTER,
                                       GL_NEAREST_MIPMAP_NEAREST + in_.below(4));
            case 2:
                return glTexParameteri(target, GL_TEXTURE_MAG_FILTER + in_.below(2),
                                       GL_NEAREST + in_.below(2));
            case 3:
                return glTexParameteri(
                    target, in_.from({GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R_OES}),
                    in_.from({GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT}));
            case 4: return glTexParameterf(target, GL_TEXTURE_MAX_ANISOTROPY_EXT, number() * 12);
            case 5: return glTexStorage2DEXT(target, 1 + level(), in_.from(kSizedFormats), size(), size());
            case 6: return in_.from({glDeleteTextures, glDeleteRenderbuffers})(1, &texture);
            default: return glGenerateMipmap(target);
        }
    }

    void fillTexture() {
        const PixelFormat layout = in_.from(kPixelFormats);
        const auto [format, type, bytes] = layout;
        const GLsizei width = size();
        const GLsizei height = size();
        const GLsizei depth = 1 + in_.below(4);
        const GLsizei blocks = (width + 3) / 4 * ((height + 3) / 4);
        switch (in_.below(6)) {
            case 0:
                return glTexSubImage2D(face(), level(), offset(), offset(), width, height, format, type,
                                       pixels(layout, width, height).data());
            case 1:
                return glTexImage3DOES(GL_TEXTURE_3D_OES, level(), format, width, height, depth, 0, format,
                                       type, pixels(layout, width, height * depth).data());
            case 2:
                return glCompressedTexImage2D(face(), level(),
                                              in_.from({GL_ETC1_RGB8_OES, GL_COMPRESSED_RGBA_S3TC_DXT1_EXT}),
                                              width, height, 0, blocks * 8, data(blocks * 8).data());
            default:
                glTexImage2D(face(), level(), static_cast<GLint>(format), width, height, 0, format, type,
                             pixels(layout, width, height).data());
                if (in_.oneIn(2)) glGenerateMipmap(GL_TEXTURE_2D);
        }
    }

    void setTarget() {
        const GLenum attachment = in_.from(kAttachments);
        const GLsizei samples = in_.oneIn(4) ? 4 : 0;
        const GLuint object = name();
        constexpr GLenum kBoth[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1_EXT};
        switch (in_.below(8)) {
            case 0: return glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, face(), object, level());
            case 1:
                return glFramebufferTexture2DMultisampleEXT(GL_FRAMEBUFFER, attachment, face(), object, 0,
                                                            samples);
            case 2:
                return glFramebufferTexture3DOES(GL_FRAMEBUFFER, attachment, GL_TEXTURE_3D_OES, object, 0,
                                                 offset());
            case 3:
                glBindRenderbuffer(GL_RENDERBUFFER, object);
                glRenderbufferStorageMultisampleEXT(GL_RENDERBUFFER, samples, in_.from(kSizedFormats), size(),
                                                    size());
                return glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, object);
            case 4:
                return glDrawBuffersEXT(in_.below(3), kBoth),
                       glDiscardFramebufferEXT(GL_FRAMEBUFFER, 1, &attachment);
            default:
                glBindFramebuffer(in_.from({GL_FRAMEBUFFER, GL_READ_FRAMEBUFFER_NV}),
                                  in_.from({0, 0, 1, 1, 2}));
        }
    }

    void movePixels() {
        const PixelFormat layout = in_.from(kPixelFormats);
        const GLsizei width = size();
        const GLsizei height = size();
        switch (in_.below(5)) {
            case 0:
                return glCopyTexImage2D(face(), level(), layout.format, offset(), offset(), width, height, 0);
            case 1:
                return glCopyTexSubImage2D(face(), level(), offset(), offset(), offset(), offset(), width,
                                           height);
            case 2:
                return glBlitFramebufferNV(offset(), offset(), integer(), integer(), offset(), offset(),
                                           integer(), integer(), buffers(), GL_NEAREST + in_.below(2));
            default:
                glReadPixels(offset(), offset(), width, height, layout.format, layout.type,
                             pixels(layout, width, height).data());
        }
    }

    Choices in_;
    const Library& library_;
    test::TestContext context_;
    GLuint query_ = 0;
};

}  // namespace
}  // namespace tessera::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace tessera;
    static const fuzz::Library library;
    fuzz::Sequence(fuzz::Choices({data, size}), library).run();

    // Whatever one context has done, another of its group still draws.
    library.context.makeCurrent();
    glUseProgram(library.programs.front());
    glUniform4f(glGetUniformLocation(library.programs.front(), "u"), 0, 0, 0, 0);
    test::clearTo(test::kBlue);
    test::drawQuad();
    if (test::readPixel(0, 0) != test::kBlack) std::abort();
    return 0;
}
