#include "printable.h"

#include "base/text.h"
#include "json.h"

namespace tessera::cli {

std::string printable(std::string_view text, std::string_view allowed) {
    const std::string valid = Json::parse(dump(text));
    std::string result;
    for (size_t i = 0; i < valid.size(); i++) {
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
