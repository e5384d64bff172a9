#pragma once

#include <nlohmann/json.hpp>

namespace tessera::cli {

using Json = nlohmann::ordered_json;

// On one line. Bytes that are not UTF-8 become U+FFFD, and all else outside ASCII is escaped.
inline std::string dump(const Json& value) {
    return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace tessera::cli
