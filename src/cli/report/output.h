// Where reports go, and the ways of writing that they share.
#pragma once

#include <cstdio>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "base/report.h"
#include "base/text.h"

namespace tessera::cli {

// Text goes to standard error. JSON, an object on each line, has standard output to itself: what the program
// writes there goes to standard error instead.
class Output {
public:
    explicit Output(bool json);

    bool isJson() const { return json_ != nullptr; }
    // These two throw std::system_error if nobody reads any more.
    void write(const std::string& text) const;
    void writeJson(const nlohmann::ordered_json& object) const;

private:
    std::FILE* json_ = nullptr;
};

// For example: draw 12 (program 3 "sky")
std::string textOf(const report::Origin& draw);
nlohmann::ordered_json jsonOf(const report::Origin& draw);

}  // namespace tessera::cli
