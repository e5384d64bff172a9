#include "glsl/diagnostics.h"

#include "glsl/bounds.h"

namespace tessera::glsl {

void appendTo(std::string& text, int number) { text += std::to_string(number); }

void appendTo(std::string& text, Location location) {
    text += concatenate(location.source, ":", location.line, "(", location.column, ")");
}

void appendTo(std::string& text, Stage stage) {
    text += stage == Stage::Vertex ? "vertex shader" : "fragment shader";
}

void Warnings::add(Location location, std::string_view message) {
    if (count_ == kMaxWarnings) return;
    ++count_;
    text_ += concatenate(location, ": warning: ", message, "\n");
}

}  // namespace tessera::glsl
