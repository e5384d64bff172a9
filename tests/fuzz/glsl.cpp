// Compiles any text as a pair of shaders, divided by a form feed, and turns whatever links into machine code.
#include <cstdlib>
#include <string_view>

#include "fuzz/choices.h"
#include "glsl/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace tessera::glsl::test;
    const std::string text(reinterpret_cast<const char*>(data), size);
    const size_t divide = text.find('\f');
    const std::string vertex = divide == std::string::npos ? kEmptyMain : text.substr(0, divide);
    const std::string fragment = text.substr(divide + 1);

    tessera::glsl::LinkResult result = build(vertex, fragment);
    if (!result.program) {
        if (result.log.find("error") == std::string::npos) std::abort();
        return 0;
    }
    const Runner runner(std::move(*result.program));
    runner.runVertex();
    runner.runFragment();
    return 0;
}
