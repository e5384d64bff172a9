#include <span>

#include "printable.h"
#include "report/history.h"

namespace tessera::cli {
namespace {

using report::Fate;
using report::PixelValue;
using Type = report::PixelEvent::Type;

std::string listOf(std::span<const std::optional<float>> values) {
    std::string text;
    for (const std::optional<float>& value : values)
        text += (text.empty() ? "" : ", ") + (value ? formatted("%.6g", *value + 0.) : "unread");
    return values.size() == 1 ? text : "(" + text + ")";
}

std::string listOf(const report::Vector& vector) {
    return listOf(std::vector<std::optional<float>>(vector.begin(), vector.end()));
}

// With enough digits to tell the steps of a 24-bit buffer apart.
std::string depthText(double depth) { return formatted("%.8g", depth); }

std::string row(const std::string& title, const std::string& value) {
    return formatted("    %-14s %s\n", title.c_str(), value.c_str());
}

std::string valueText(const PixelValue& value) {
    return "colour " + listOf(value.color) + (value.depth ? ", depth " + depthText(*value.depth) : "") +
           (value.stencil ? ", stencil " + std::to_string(*value.stencil) : "");
}

std::string comparisonRow(const char* title, const char* subject, const report::Comparison& test) {
    if (test.function.empty()) return {};
    return row(title, formatted("%s %s %s stored %s: %s", subject, depthText(test.value).c_str(),
                                test.function.c_str(), depthText(test.stored).c_str(),
                                test.passes ? "passes" : "fails"));
}

std::string changeRows(const PixelValue& before, const PixelValue& after, const std::string& how) {
    const std::string from = listOf(before.color);
    const std::string to = listOf(after.color);
    std::string text = row("colour", (from == to ? from + ", unchanged" : from + " -> " + to) + how);
    if (before.depth && after.depth && before.depth != after.depth)
        text += row("depth", depthText(*before.depth) + " -> " + depthText(*after.depth));
    if (before.stencil && after.stencil && before.stencil != after.stencil)
        text += row("stencil", formatted("%d -> %d", *before.stencil, *after.stencil));
    return text;
}

std::string howWritten(const report::Fragment& fragment) {
    if (fragment.fate != Fate::Passed) return {};
    std::string text = fragment.blends ? ", blended" : "";
    if (fragment.colorMask == 0xf) return text;
    text += ", glColorMask ";
    for (int channel = 0; channel < 4; channel++)
        text += (fragment.colorMask >> channel & 1) != 0 ? "RGBA"[channel] : '-';
    return text;
}

std::string fragmentText(const report::PixelEvent& event) {
    constexpr std::array kNouns{"point", "line", "triangle"};
    constexpr std::array kFates{"culled by GL_CULL_FACE",
                                "outside the scissor box",
                                "discarded by the shader",
                                "failed the stencil test",
                                "failed the depth test",
                                "removed by sample coverage",
                                "passed"};
    const report::Fragment& fragment = event.fragment;
    std::string text = "  " + textOf(event.origin) + ", " + kNouns.at(fragment.vertices.size() - 1) + " " +
                       std::to_string(fragment.primitive);
    if (fragment.instance != 0) text += " of instance " + std::to_string(fragment.instance);
    text += formatted("%s: %s\n", fragment.front ? "" : ", back face",
                      kFates[static_cast<size_t>(fragment.fate)]);

    for (const report::Vertex& vertex : fragment.vertices)
        text += row("vertex " + std::to_string(vertex.number), listOf(vertex.position));
    if (fragment.fate <= Fate::Scissored) return text;
    for (const report::Varying& varying : fragment.varyings)
        text += row("varying", printable(varying.name) + " = " + listOf(varying.components));
    if (fragment.fate == Fate::Discarded) return text;
    if (fragment.output) text += row("shader output", listOf(*fragment.output));
    text += comparisonRow("stencil test", "reference", fragment.stencil);
    text += comparisonRow("depth test", "fragment", fragment.depth);
    return text + changeRows(event.before, event.after, howWritten(fragment));
}

std::string eventText(const report::PixelEvent& event) {
    if (event.type == Type::Fragment) return fragmentText(event);
    const std::string heading = event.type == Type::Clear ? formatted("  clear %u\n", event.origin.number)
                                                          : "  a blit, an upload or another context\n";
    return heading + changeRows(event.before, event.after, "");
}

}  // namespace

std::string textOf(const TracedPixel& pixel) {
    const auto& [omitted, events, last] = pixel.history;
    std::string text = formatted("tessera: pixel (%d, %d) of frame %s, which is %dx%d; row %d from the top\n",
                                 pixel.place.x, pixel.place.y, std::to_string(pixel.frame).c_str(),
                                 pixel.width, pixel.height, pixel.height - 1 - pixel.place.y);
    if (omitted != 0) text += "  " + counted(omitted, "earlier event") + " left out\n";
    if (events.empty()) text += "  no clear and no fragment reached it\n";
    for (const report::PixelEvent& event : events) text += eventText(event);
    return text + "  at the end: " + valueText(last.value_or(PixelValue{})) + "\n";
}

}  // namespace tessera::cli
