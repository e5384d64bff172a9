#include "printable.h"

#include "base/text.h"
#include "json.h"

namespace tessera::cli {
namespace {

// The character that starts valid UTF-8 text, if it is one that would reorder the rest of the line; else 0.
int directionControlAt(const char* text) {
    if (text[0] != '\xe2') return 0;
    const int code = 0x2000 | (text[1] & 0x3f) << 6 | (text[2] & 0x3f);
    return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ? code : 0;
}

}  // namespace

std::string printable(std::string_view text, std::string_view allowed) {
    const std::string valid = Json::parse(dump(text));
    std::string result;
    for (size_t i = 0; i < valid.size(); i++) {
        if (const int code = directionControlAt(&valid[i])) {
            result += formatted("\\u%04x", code);
            i += 2;
            continue;
        }
        const auto byte = static_cast<unsigned char>(valid[i]);
        // U+0080 to U+009F are control characters too.
        const bool upperControl = byte == 0xc2 && static_cast<unsigned char>(valid[i + 1]) < 0xa0;
        if (!upperControl &&
            ((byte >= ' ' && byte != 0x7f) || allowed.find(valid[i]) != std::string_view::npos)) {
            result += valid[i];
            continue;
        }
        result += formatted("\\x%02x", static_cast<unsigned char>(valid[upperControl ? ++i : i]));
    }
    return result;
}

}  // namespace tessera::cli
