#include "json.h"
#include "report/history.h"

namespace tessera::cli {
namespace {

using Type = report::PixelEvent::Type;

// JSON has no number for a NaN or an infinity.
Json jsonOf(float value) {
    if (std::isfinite(value)) return value;
    return std::isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity";
}

Json jsonOf(const report::Vector& vector) {
    Json list = Json::array();
    for (const float value : vector) list.push_back(jsonOf(value));
    return list;
}

Json jsonOf(const report::PixelValue& value) {
    return {{"color", jsonOf(value.color)},
            {"depth", value.depth ? Json(*value.depth) : Json()},
            {"stencil", value.stencil ? Json(*value.stencil) : Json()}};
}

Json jsonOf(const report::Comparison& test) {
    if (test.function.empty()) return {};
    return {
        {"function", test.function}, {"value", test.value}, {"stored", test.stored}, {"passes", test.passes}};
}

Json jsonOf(const report::Fragment& fragment) {
    constexpr std::array kFates{"culled",       "scissored", "discarded", "failed-stencil",
                                "failed-depth", "uncovered", "passed"};
    Json vertices = Json::array();
    for (const report::Vertex& vertex : fragment.vertices)
        vertices.push_back({{"index", vertex.number}, {"position", jsonOf(vertex.position)}});
    Json varyings = Json::object();
    for (const report::Varying& varying : fragment.varyings)
        for (const std::optional<float>& value : varying.components)
            varyings[varying.name].push_back(value ? jsonOf(*value) : Json());
    Json mask = Json::array();
    for (int channel = 0; channel < 4; channel++) mask.push_back((fragment.colorMask >> channel & 1) != 0);
    return {{"primitive", fragment.primitive},
            {"instance", fragment.instance},
            {"vertices", vertices},
            {"front", fragment.front},
            {"varyings", varyings},
            {"output", fragment.output ? jsonOf(*fragment.output) : Json()},
            {"stencilTest", jsonOf(fragment.stencil)},
            {"depthTest", jsonOf(fragment.depth)},
            {"blends", fragment.blends},
            {"colorMask", mask},
            {"fate", kFates[static_cast<size_t>(fragment.fate)]}};
}

Json jsonOf(const report::PixelEvent& event) {
    constexpr std::array kTypes{"clear", "fragment", "copy"};
    Json object{{"type", kTypes[static_cast<size_t>(event.type)]}};
    if (event.type == Type::Clear) object["clear"] = event.origin.number;
    if (event.type == Type::Fragment) {
        object.update(cli::jsonOf(event.origin));
        object.update(jsonOf(event.fragment));
    }
    object["before"] = jsonOf(event.before);
    object["after"] = jsonOf(event.after);
    return object;
}

}  // namespace

Json jsonOf(const TracedPixel& pixel) {
    Json events = Json::array();
    for (const report::PixelEvent& event : pixel.history.events) events.push_back(jsonOf(event));
    return {{"type", "pixel"},
            {"x", pixel.place.x},
            {"y", pixel.place.y},
            {"frame", pixel.frame},
            {"width", pixel.width},
            {"height", pixel.height},
            {"omitted", pixel.history.omitted},
            {"events", events},
            {"last", jsonOf(pixel.history.last.value_or(report::PixelValue{}))}};
}

}  // namespace tessera::cli
