// The selection and sorting rules of eglChooseConfig.
#include <array>
#include <cstdlib>
#include <map>
#include <string_view>

#include "egl/config.h"

namespace tessera::egl {
namespace {

enum class Match : uint8_t { AtLeast, Exact, Mask, Ignored };

struct Criterion {
    Match match;
    EGLint wanted;
};

using Criteria = std::map<EGLAttrib, Criterion>;

Criteria defaultCriteria() {
    Criteria criteria;
    const auto add = [&](Match match, EGLint wanted, std::initializer_list<EGLint> names) {
        for (const EGLint name : names) criteria[name] = {match, wanted};
    };
    add(Match::AtLeast, 0,
        {EGL_BUFFER_SIZE, EGL_RED_SIZE, EGL_GREEN_SIZE, EGL_BLUE_SIZE, EGL_LUMINANCE_SIZE, EGL_ALPHA_SIZE,
         EGL_ALPHA_MASK_SIZE, EGL_DEPTH_SIZE, EGL_STENCIL_SIZE, EGL_SAMPLE_BUFFERS, EGL_SAMPLES});
    add(Match::Exact, EGL_DONT_CARE,
        {EGL_BIND_TO_TEXTURE_RGB, EGL_BIND_TO_TEXTURE_RGBA, EGL_CONFIG_CAVEAT, EGL_CONFIG_ID,
         EGL_MAX_SWAP_INTERVAL, EGL_MIN_SWAP_INTERVAL, EGL_NATIVE_RENDERABLE, EGL_NATIVE_VISUAL_TYPE,
         EGL_MATCH_FORMAT_KHR});
    add(Match::Exact, EGL_RGB_BUFFER, {EGL_COLOR_BUFFER_TYPE});
    add(Match::Exact, 0, {EGL_LEVEL});
    add(Match::Exact, EGL_NONE, {EGL_TRANSPARENT_TYPE});
    add(Match::Mask, 0, {EGL_CONFORMANT});
    // The specified default is ES 1, which would match nothing. Programs that leave it out mean any ES.
    add(Match::Mask, EGL_OPENGL_ES2_BIT, {EGL_RENDERABLE_TYPE});
    add(Match::Mask, EGL_WINDOW_BIT, {EGL_SURFACE_TYPE});
    // The transparent values count only with a transparent type, which no config has.
    add(Match::Ignored, EGL_NONE,
        {EGL_MAX_PBUFFER_WIDTH, EGL_MAX_PBUFFER_HEIGHT, EGL_MAX_PBUFFER_PIXELS, EGL_NATIVE_VISUAL_ID,
         EGL_TRANSPARENT_RED_VALUE, EGL_TRANSPARENT_GREEN_VALUE, EGL_TRANSPARENT_BLUE_VALUE,
         EGL_MATCH_NATIVE_PIXMAP});
    return criteria;
}

// Some programs can draw with ES 2.0, but fall back to it only when a context fails, and give up when there
// is no config for the ES version that they name first. This is not standard, so it is opt-in.
EGLint withAnyEsAsEs2(EGLint apis) {
    constexpr EGLint kOtherVersions = EGL_OPENGL_ES_BIT | EGL_OPENGL_ES3_BIT;
    const char* lenient = std::getenv("TESSERA_LENIENT_CONFIGS");
    if (!(apis & kOtherVersions) || !lenient || std::string_view(lenient) != "1") return apis;
    return (apis & ~kOtherVersions) | EGL_OPENGL_ES2_BIT;
}

EGLint checkedValue(const Attribute& attribute, Match match) {
    if (attribute.value == EGL_DONT_CARE) {
        require(attribute.name != EGL_LEVEL && attribute.name != EGL_MATCH_NATIVE_PIXMAP, EGL_BAD_ATTRIBUTE);
        return EGL_DONT_CARE;
    }
    switch (attribute.name) {
        case EGL_BIND_TO_TEXTURE_RGB:
        case EGL_BIND_TO_TEXTURE_RGBA:
        case EGL_NATIVE_RENDERABLE: return attribute.asBoolean();
        case EGL_CONFORMANT:
        case EGL_RENDERABLE_TYPE: return withAnyEsAsEs2(static_cast<EGLint>(attribute.value));
        case EGL_COLOR_BUFFER_TYPE: return attribute.oneOf({EGL_RGB_BUFFER, EGL_LUMINANCE_BUFFER});
        case EGL_CONFIG_CAVEAT:
            return attribute.oneOf({EGL_NONE, EGL_SLOW_CONFIG, EGL_NON_CONFORMANT_CONFIG});
        case EGL_TRANSPARENT_TYPE: return attribute.oneOf({EGL_NONE, EGL_TRANSPARENT_RGB});
        case EGL_MATCH_FORMAT_KHR:
            if (attribute.value == EGL_FORMAT_RGB_565_KHR) return EGL_FORMAT_RGB_565_EXACT_KHR;
            if (attribute.value == EGL_FORMAT_RGBA_8888_KHR) return EGL_FORMAT_RGBA_8888_EXACT_KHR;
            return attribute.oneOf({EGL_NONE, EGL_FORMAT_RGB_565_EXACT_KHR, EGL_FORMAT_RGBA_8888_EXACT_KHR});
        default:
            require(match != Match::AtLeast || attribute.value >= 0, EGL_BAD_ATTRIBUTE);
            return static_cast<EGLint>(attribute.value);
    }
}

Criteria parseCriteria(AttributeList attributes) {
    Criteria criteria = defaultCriteria();
    for (const Attribute attribute : attributes) {
        const auto found = criteria.find(attribute.name);
        require(found != criteria.end(), EGL_BAD_ATTRIBUTE);
        found->second.wanted = checkedValue(attribute, found->second.match);
    }
    if (!(criteria.at(EGL_SURFACE_TYPE).wanted & EGL_WINDOW_BIT)) criteria.erase(EGL_NATIVE_VISUAL_TYPE);
    return criteria;
}

EGLint valueOf(const Config& config, EGLAttrib name) { return config.attribute(name).value_or(0); }

bool satisfies(EGLint value, const Criterion& criterion) {
    if (criterion.wanted == EGL_DONT_CARE) return true;
    switch (criterion.match) {
        case Match::AtLeast: return value >= criterion.wanted;
        case Match::Exact: return value == criterion.wanted;
        case Match::Mask: return (value & criterion.wanted) == criterion.wanted;
        default: return true;
    }
}

bool matches(const Config& config, const Criteria& criteria) {
    if (const EGLint id = criteria.at(EGL_CONFIG_ID).wanted; id != EGL_DONT_CARE) return config.id == id;
    // No config renders to pixmaps.
    if (criteria.at(EGL_MATCH_NATIVE_PIXMAP).wanted != EGL_NONE) return false;
    return std::all_of(criteria.begin(), criteria.end(), [&](const auto& entry) {
        return satisfies(valueOf(config, entry.first), entry.second);
    });
}

// Smaller is better. The keys on which all configs agree are left out.
std::array<EGLint, 7> sortKey(const Config& config, const Criteria& criteria) {
    EGLint wantedColorBits = 0;
    for (const EGLint channel : {EGL_RED_SIZE, EGL_GREEN_SIZE, EGL_BLUE_SIZE, EGL_ALPHA_SIZE}) {
        if (criteria.at(channel).wanted > 0) wantedColorBits += valueOf(config, channel);
    }
    return {valueOf(config, EGL_CONFIG_CAVEAT) != EGL_NONE,
            -wantedColorBits,
            valueOf(config, EGL_BUFFER_SIZE),
            valueOf(config, EGL_SAMPLES),
            valueOf(config, EGL_DEPTH_SIZE),
            valueOf(config, EGL_STENCIL_SIZE),
            config.id};
}

}  // namespace

std::vector<const Config*> chooseConfigs(std::span<const Config> configs, AttributeList wanted) {
    const Criteria criteria = parseCriteria(wanted);
    std::vector<const Config*> chosen;
    for (const Config& config : configs) {
        if (matches(config, criteria)) chosen.push_back(&config);
    }
    std::sort(chosen.begin(), chosen.end(), [&](const Config* first, const Config* second) {
        return sortKey(*first, criteria) < sortKey(*second, criteria);
    });
    return chosen;
}

}  // namespace tessera::egl
