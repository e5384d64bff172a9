// The extensions for texture formats, shapes and uploads.
#include <cstdlib>
#include <vector>

#include "gl_test.h"

namespace tessera::test {
namespace {

using TextureExtensions = GlTest;

void specify(GLenum internalFormat, GLenum format, GLenum type, const void* texels, int width = 1,
             int height = 1) {
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(internalFormat), width, height, 0, format, type,
                 texels);
}

// Each type's way to say 0.25, 0.5, 0.75 and 1.
constexpr std::array<uint8_t, 4> kBytes{64, 128, 191, 255};
constexpr std::array<uint16_t, 4> kHalves{0x3400, 0x3800, 0x3a00, 0x3c00};
constexpr std::array<float, 4> kFloats{0.25F, 0.5F, 0.75F, 1};

TEST_F(TextureExtensions, EveryFormatOfBytesHalvesAndFloatsSamplesItsChannels) {
    const std::pair<GLenum, Pixel> formats[] = {
        {GL_RGBA, {64, 128, 191, 255}},
        {GL_RGB, {64, 128, 191, 255}},
        {GL_RG_EXT, {64, 128, 0, 255}},
        {GL_RED_EXT, {64, 0, 0, 255}},
        {GL_ALPHA, {0, 0, 0, 64}},
        {GL_LUMINANCE, {64, 64, 64, 255}},
        {GL_LUMINANCE_ALPHA, {64, 64, 64, 128}},
    };
    const std::pair<GLenum, const void*> types[] = {
        {GL_UNSIGNED_BYTE, kBytes.data()}, {GL_HALF_FLOAT_OES, kHalves.data()}, {GL_FLOAT, kFloats.data()}};
    makeTexture();
    useTextureShader();
    for (const auto& [format, expected] : formats) {
        for (const auto& [type, texel] : types) {
            specify(format, format, type, texel);
            EXPECT_PRED3(nearlyEqual, drawAndRead(), expected, 1) << format << " " << type;
        }
    }
}

TEST_F(TextureExtensions, FloatsAreFilteredBeyondTheUnitRange) {
    makeTexture();
    setFilters(GL_LINEAR, GL_LINEAR);
    useShader({"gl_FragColor = texture2D(image, vec2(0.5)) / 255.0;", "uniform sampler2D image;"});
    specify(GL_LUMINANCE, GL_LUMINANCE, GL_FLOAT, std::array{-100.0F, 300.0F}.data(), 2);
    EXPECT_EQ(drawAndRead(), (Pixel{100, 100, 100, 1}));
    specify(GL_LUMINANCE, GL_LUMINANCE, GL_HALF_FLOAT_OES, std::array<uint16_t, 2>{0xcc00, 0x5400}.data(), 2);
    EXPECT_EQ(drawAndRead(), (Pixel{24, 24, 24, 1}));
}

TEST_F(TextureExtensions, SizesThatAreNoPowerOfTwoRepeatAndHaveMipmaps) {
    makeTexture();
    specify(GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, std::array{kRed, kGreen, kBlue}.data(), 3);
    useShader({"gl_FragColor = texture2D(image, vec2(2.5, 0));", "uniform sampler2D image;"});
    EXPECT_EQ(drawAndRead(), kGreen);

    fillLevel(0, 7, kBlue);
    glGenerateMipmap(GL_TEXTURE_2D);
    setFilters(GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR);
    useShader({"gl_FragColor = texture2D(image, uv, 10.0);", "uniform sampler2D image;"});
    EXPECT_EQ(drawAndRead(), kBlue);
}

TEST_F(TextureExtensions, TheMaximumLevelEndsTheChain) {
    const auto setMaxLevel = [](GLint level) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL_APPLE, level);
    };
    makeTexture(kRed, 8);
    fillLevel(1, 4, kGreen);
    setFilters(GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR);
    useShader({"gl_FragColor = texture2D(image, uv, 10.0);", "uniform sampler2D image;"});
    EXPECT_GL_ERROR(GL_INVALID_VALUE, setMaxLevel(-1));
    GLint initial = 0;
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL_APPLE, &initial);
    EXPECT_EQ(initial, 1000);
    for (const auto& [level, color] : {std::pair{0, kRed}, {1, kGreen}, {2, kBlack}, {INT32_MAX, kBlack}}) {
        setMaxLevel(level);
        EXPECT_EQ(drawAndRead(), color) << level;
    }

    fillLevel(2, 2, kBlue);
    setMaxLevel(1);
    glGenerateMipmap(GL_TEXTURE_2D);
    EXPECT_EQ(drawAndRead(), kRed);
    setMaxLevel(2);
    EXPECT_EQ(drawAndRead(), kBlue);
}

class Volume : public GlTest {
protected:
    Volume() {
        const std::array slices{kRed, kRed, kGreen, kGreen};
        glTexImage3DOES(GL_TEXTURE_3D_OES, 0, GL_RGBA, 1, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, slices.data());
        useShader({"gl_FragColor = texture3D(volume, vec3(uv, at.x), at.y);",
                   "uniform lowp sampler3D volume; uniform vec2 at;", "GL_OES_texture_3D"});
    }

    static Pixel sampleAt(float r, float bias = 0) {
        glUniform2f(glGetUniformLocation(getInteger(GL_CURRENT_PROGRAM), "at"), r, bias);
        return drawAndRead();
    }

    const GLuint texture_ = makeTexture(GL_TEXTURE_3D_OES);
};

TEST_F(Volume, SlicesAreWrappedFilteredAndMipmapped) {
    EXPECT_EQ(sampleAt(0.75F), kGreen);
    EXPECT_EQ(sampleAt(1.25F), kRed);
    glTexParameteri(GL_TEXTURE_3D_OES, GL_TEXTURE_WRAP_R_OES, GL_CLAMP_TO_EDGE);
    EXPECT_EQ(sampleAt(1.25F), kGreen);

    constexpr Pixel kMean{128, 128, 0, 255};
    setFilters(GL_LINEAR, GL_LINEAR, GL_TEXTURE_3D_OES);
    EXPECT_PRED3(nearlyEqual, sampleAt(0.5F), kMean, 1);
    glGenerateMipmap(GL_TEXTURE_3D_OES);
    setFilters(GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST, GL_TEXTURE_3D_OES);
    EXPECT_PRED3(nearlyEqual, sampleAt(0, 8), kMean, 1);
}

TEST_F(Volume, OneSliceIsUpdatedCopiedToOrDrawnTo) {
    glTexSubImage3DOES(GL_TEXTURE_3D_OES, 0, 0, 1, 1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &kBlue);
    EXPECT_EQ(sampleAt(0.75F), kBlue);
    clearTo(kWhite);
    glCopyTexSubImage3DOES(GL_TEXTURE_3D_OES, 0, 0, 0, 0, 0, 0, 1, 2);
    EXPECT_EQ(sampleAt(0.25F), kWhite);

    makeFramebuffer();
    glFramebufferTexture3DOES(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_3D_OES, texture_, 0, 2);
    EXPECT_EQ(framebufferStatus(), GLenum{GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT});
    glFramebufferTexture3DOES(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_3D_OES, texture_, 0, 1);
    clearTo(kRed);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    EXPECT_EQ(sampleAt(0.75F), kRed);
    EXPECT_EQ(sampleAt(0.25F), kWhite);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glCompressedTexImage3DOES(GL_TEXTURE_3D_OES, 0, GL_ETC1_RGB8_OES, 4,
                                                                    4, 1, 0, 8, nullptr));
}

TEST_F(TextureExtensions, DepthIsDrawnToAndSampled) {
    const std::pair<GLenum, GLenum> layouts[] = {{GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT},
                                                 {GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
                                                 {GL_DEPTH_STENCIL_OES, GL_UNSIGNED_INT_24_8_OES}};
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    for (const auto& [format, type] : layouts) {
        const GLuint texture = makeTexture();
        specify(format, format, type, nullptr, kSize, kSize);
        EXPECT_GL_ERROR(GL_INVALID_OPERATION, glGenerateMipmap(GL_TEXTURE_2D));
        makeFramebuffer();
        attachTexture(texture, GL_DEPTH_ATTACHMENT);
        useColor(kRed);
        drawQuad(-0.5F);
        EXPECT_EQ(sample(texture), (Pixel{64, 64, 64, 255}));
    }
}

TEST_F(TextureExtensions, ACubeMapMayHoldDepth) {
    const GLuint cube = makeTexture(GL_TEXTURE_CUBE_MAP);
    for (GLuint face = 0; face < 6; ++face) {
        const GLuint depth = 0x10101010 * face;
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_DEPTH_COMPONENT, 1, 1, 0,
                     GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, &depth);
    }
    useShader({"gl_FragColor = textureCube(cube, vec3(0, -1, 0));", "uniform samplerCube cube;"});
    EXPECT_EQ(drawAndRead().r, 0x30);

    makeFramebuffer();
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, cube, 0);
    glClear(GL_DEPTH_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    EXPECT_EQ(drawAndRead().r, 255);
}

TEST_F(TextureExtensions, SrgbColourIsDecodedButAlphaIsNot) {
    const GLuint texture = makeTexture();
    const Pixel encoded{188, 137, 0, 188};
    specify(GL_SRGB_ALPHA_EXT, GL_SRGB_ALPHA_EXT, GL_UNSIGNED_BYTE, &encoded);
    EXPECT_EQ(sample(texture), (Pixel{128, 64, 0, 188}));
    specify(GL_SRGB_EXT, GL_SRGB_EXT, GL_UNSIGNED_BYTE, &encoded);
    EXPECT_EQ(drawAndRead(), (Pixel{128, 64, 0, 255}));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glGenerateMipmap(GL_TEXTURE_2D));
}

TEST_F(TextureExtensions, BgraIsUploadedUnderEitherName) {
    const GLuint texture = makeTexture();
    for (const GLenum name : {GL_BGRA_EXT, GL_BGRA8_EXT}) {
        specify(name, GL_BGRA_EXT, GL_UNSIGNED_BYTE, kBytes.data());
        EXPECT_EQ(sample(texture), (Pixel{191, 128, 64, 255}));
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_BGRA_EXT, GL_UNSIGNED_BYTE, &kRed);
        EXPECT_EQ(drawAndRead(), kBlue);
    }
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, specify(GL_RGBA, GL_BGRA_EXT, GL_UNSIGNED_BYTE, nullptr));
}

TEST_F(TextureExtensions, ASizedInternalFormatSetsThePrecision) {
    const GLuint texture = makeTexture();
    const Pixel color{20, 100, 200, 255};
    specify(GL_RGBA8_OES, GL_RGBA, GL_UNSIGNED_BYTE, &color);
    EXPECT_EQ(sample(texture), color);
    specify(GL_RGBA4, GL_RGBA, GL_UNSIGNED_BYTE, &color);
    EXPECT_EQ(drawAndRead(), (Pixel{17, 102, 204, 255}));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, specify(GL_RGBA8_OES, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, nullptr));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, specify(GL_RGB8_OES, GL_RGBA, GL_UNSIGNED_BYTE, nullptr));
}

TEST_F(TextureExtensions, ImmutableStorageChangesOnlyItsPixels) {
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glTexStorage2DEXT(GL_TEXTURE_2D, 1, GL_RGBA8_OES, 1, 1));
    const GLuint texture = makeTexture();
    EXPECT_GL_ERROR(GL_INVALID_ENUM, glTexStorage2DEXT(GL_TEXTURE_2D, 1, GL_RGBA, 4, 4));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glTexStorage2DEXT(GL_TEXTURE_2D, 2, GL_RGBA8_OES, 4, 4));
    glTexStorage2DEXT(GL_TEXTURE_2D, 1, GL_RGBA8_OES, 2, 2);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, fillLevel(0, 2, kRed));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, 2, 2, 0));
    GLint immutable = GL_FALSE;
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_IMMUTABLE_FORMAT_EXT, &immutable);
    EXPECT_EQ(immutable, GL_TRUE);

    // Its one level is its whole chain.
    glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &kGreen);
    setFilters(GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST);
    EXPECT_EQ(sample(texture), kGreen);
    EXPECT_EQ(readPixel(0, 0), kClear);
}

TEST_F(TextureExtensions, ImmutableStorageHasEveryFaceSliceAndLevel) {
    makeTexture(GL_TEXTURE_CUBE_MAP);
    glTexStorage2DEXT(GL_TEXTURE_CUBE_MAP, 3, GL_RGBA16F_EXT, 4, 4);
    glTexSubImage2D(GL_TEXTURE_CUBE_MAP_NEGATIVE_Z, 2, 0, 0, 1, 1, GL_RGBA, GL_HALF_FLOAT_OES,
                    kHalves.data());
    setFilters(GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST, GL_TEXTURE_CUBE_MAP);
    useShader({"gl_FragColor = textureCube(cube, vec3(uv, -2), 12.0);", "uniform samplerCube cube;"});
    drawQuad();
    EXPECT_PIXEL_NEAR(1, 1, {64, 128, 191, 255});

    makeTexture(GL_TEXTURE_3D_OES);
    glTexStorage3DEXT(GL_TEXTURE_3D_OES, 3, GL_R8_EXT, 1, 1, 4);
    const auto writeSlice = [](int z) {
        glTexSubImage3DOES(GL_TEXTURE_3D_OES, 1, 0, 0, z, 1, 1, 1, GL_RED_EXT, GL_UNSIGNED_BYTE,
                           kBytes.data());
    };
    EXPECT_GL_ERROR(GL_NO_ERROR, writeSlice(1));
    EXPECT_GL_ERROR(GL_INVALID_VALUE, writeSlice(2));
}

TEST_F(TextureExtensions, UnpackingTakesARectangleOfALargerPicture) {
    std::array<Pixel, 12> picture{};
    picture[5] = kRed;
    picture[10] = kGreen;
    glPixelStorei(GL_UNPACK_ROW_LENGTH_EXT, 4);
    glPixelStorei(GL_UNPACK_SKIP_ROWS_EXT, 1);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS_EXT, 1);
    const GLuint texture = makeTexture();
    specify(GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, picture.data(), 2, 2);
    EXPECT_EQ(sample(texture), kGreen);
    EXPECT_EQ(readPixel(0, 0), kRed);
    EXPECT_EQ(getInteger(GL_UNPACK_ROW_LENGTH_EXT), 4);
}

TEST_F(TextureExtensions, AnisotropyKeepsDetailAcrossTheSqueezedDirection) {
    std::array<Pixel, size_t{kSize} * kSize> stripes;
    for (size_t texel = 0; texel < stripes.size(); ++texel) stripes[texel] = texel % 2 ? kWhite : kBlack;
    makeTexture();
    specify(GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, stripes.data(), kSize, kSize);
    glGenerateMipmap(GL_TEXTURE_2D);
    setFilters(GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR);
    useShader({"gl_FragColor = texture2D(image, uv * vec2(1, 8));", "uniform sampler2D image;"});
    const auto contrast = [] { return std::abs(drawAndRead().r - readPixel(kMiddle + 1, kMiddle).r); };

    EXPECT_LE(contrast(), 2);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 16);
    EXPECT_GE(contrast(), 200);
    EXPECT_GL_ERROR(GL_INVALID_VALUE, glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 0.5F));
}

TEST_F(TextureExtensions, CompressedBlocksAreDecoded) {
    struct Case {
        GLenum format;
        std::vector<uint8_t> block;
        Pixel expected;
    };
    const Case cases[] = {
        // Individual mode, colours 8, 4, 2 in four bits, and the smallest modifier, +2.
        {GL_ETC1_RGB8_OES, {0x88, 0x44, 0x22, 0, 0, 0, 0, 0}, {0x8a, 0x46, 0x24, 255}},
        // With the lesser colour first, index 3 is black, and transparent if there is alpha.
        {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, {0x1f, 0, 0, 0xf8, 0xff, 0xff, 0xff, 0xff}, kBlack},
        {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, {0x1f, 0, 0, 0xf8, 0xff, 0xff, 0xff, 0xff}, kClear},
        {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT,
         {0x55, 0x55, 0x55, 0x55, 0x55, 0x55, 0x55, 0x55, 0, 0xf8, 0x1f, 0, 0, 0, 0, 0},
         {255, 0, 0, 0x55}},
        {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT,
         {99, 0, 0, 0, 0, 0, 0, 0, 0, 0xf8, 0x1f, 0, 0x55, 0x55, 0x55, 0x55},
         {0, 0, 255, 99}},
    };
    EXPECT_EQ(getInteger(GL_NUM_COMPRESSED_TEXTURE_FORMATS), 5);
    const GLuint texture = makeTexture();
    for (const auto& [format, block, expected] : cases) {
        const auto size = static_cast<GLsizei>(block.size());
        glCompressedTexImage2D(GL_TEXTURE_2D, 0, format, 3, 2, 0, size, block.data());
        EXPECT_EQ(sample(texture), expected) << format;
        EXPECT_GL_ERROR(GL_INVALID_VALUE,
                        glCompressedTexImage2D(GL_TEXTURE_2D, 0, format, 5, 4, 0, size, block.data()));
    }
}

TEST_F(TextureExtensions, CompressedLevelsAreUpdatedInWholeBlocks) {
    constexpr GLenum kFormat = GL_COMPRESSED_RGB_S3TC_DXT1_EXT;
    const std::array<uint8_t, 8> red{0, 0xf8};
    const GLuint texture = makeTexture();
    glTexStorage2DEXT(GL_TEXTURE_2D, 1, kFormat, 7, 7);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 4, 4, 3, 3, kFormat, 8, red.data());
    sample(texture);
    EXPECT_EQ(readPixel(kSize - 1, kSize - 1), kRed);
    EXPECT_EQ(readPixel(0, 0), kBlack);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 3, 3, kFormat, 8, red.data()));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGB, GL_UNSIGNED_BYTE, &kRed));
}

TEST_F(TextureExtensions, S3tcLevelsAlsoTakePlainPixels) {
    const std::tuple<GLenum, Pixel, Pixel> cases[] = {
        {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, {255, 0, 0, 17}, kRed},
        {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, {255, 0, 0, 127}, kClear},
        {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, {255, 0, 0, 128}, kRed},
        {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, {255, 0, 0, 17}, {255, 0, 0, 17}},
        {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, {255, 0, 0, 17}, {255, 0, 0, 17}},
    };
    const GLuint texture = makeTexture();
    for (const auto& [format, given, expected] : cases) {
        const std::vector row(5, given);
        const auto name = static_cast<GLint>(format);
        glTexImage2D(GL_TEXTURE_2D, 0, name, 5, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, row.data());
        glTexSubImage2D(GL_TEXTURE_2D, 0, 4, 0, 1, 1, GL_RGB, GL_UNSIGNED_BYTE, &kBlue);
        EXPECT_EQ(sample(texture), expected) << format;
        EXPECT_EQ(readPixel(kSize - 1, 0), kBlue) << format;
        EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                        glTexImage2D(GL_TEXTURE_2D, 0, name, 4, 4, 0, GL_ALPHA, GL_UNSIGNED_BYTE, nullptr));
        EXPECT_GL_ERROR(GL_INVALID_OPERATION, glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 4, 1));
    }
    makeFramebuffer();
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, attachTexture(texture));
}

TEST_F(TextureExtensions, Etc1LevelsCannotBeEdited) {
    const std::array<uint8_t, 64> bytes{};
    makeTexture();
    EXPECT_GL_ERROR(GL_INVALID_ENUM, glTexStorage2DEXT(GL_TEXTURE_2D, 1, GL_ETC1_RGB8_OES, 4, 4));
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_ETC1_RGB8_OES, 4, 4, 0, 8, bytes.data());
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4,
                                                                    GL_ETC1_RGB8_OES, 8, bytes.data()));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGB, GL_UNSIGNED_BYTE, bytes.data()));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 4, 4));
}

}  // namespace
}  // namespace tessera::test
