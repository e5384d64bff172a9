#include "report/output.h"

#include <fcntl.h>
#include <unistd.h>

#include <system_error>

#include "json.h"
#include "printable.h"

namespace tessera::cli {
namespace {

void require(bool succeeded) {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot write the report");
}

void writeTo(std::FILE* stream, const std::string& text) {
    require(std::fputs(text.c_str(), stream) >= 0 && std::fflush(stream) == 0);
}

}  // namespace

Output::Output(bool json) {
    if (!json) return;
    json_ = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "w");
    require(json_ && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0);
}

void Output::write(const std::string& text) const { writeTo(json_ ? json_ : stderr, text); }

void Output::writeJson(const Json& object) const { write(dump(object) + "\n"); }

std::string textOf(const report::Origin& draw) {
    if (draw.program == 0) return formatted("draw %u", draw.number);
    const std::string label = draw.label.empty() ? "" : " \"" + printable(draw.label) + "\"";
    return formatted("draw %u (program %u%s)", draw.number, draw.program, label.c_str());
}

Json jsonOf(const report::Origin& draw) {
    return {{"draw", draw.number}, {"program", draw.program}, {"label", draw.label}};
}

}  // namespace tessera::cli
