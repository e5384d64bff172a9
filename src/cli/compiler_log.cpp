#include "compiler_log.h"

#include <clocale>
#include <cwchar>
#include <optional>
#include <sstream>

#include "base/text.h"
#include "printable.h"

namespace tessera::cli {
namespace {

// Minified shaders are one long line.
constexpr size_t kContextBytes = 100;

// GLSL ends a line with CR, LF, or both.
std::optional<std::string_view> lineOf(std::string_view source, int number) {
    for (; number > 1; number--) {
        const size_t end = source.find_first_of("\r\n");
        if (end == std::string_view::npos) return {};
        source.remove_prefix(end + (source.substr(end).starts_with("\r\n") ? 2 : 1));
    }
    return source.substr(0, source.find_first_of("\r\n"));
}

// After one, the log's numbers no longer count the file's lines.
bool hasLineDirective(std::string_view source) {
    for (size_t at = source.find('#'); at != std::string_view::npos; at = source.find('#', at + 1)) {
        // Only a comment can come before a directive on its line.
        const std::string_view head = source.substr(0, at);
        const std::string_view before = head.substr(0, head.find_last_not_of(" \t") + 1);
        if (!before.empty() && !before.ends_with('\n') && !before.ends_with('\r') && !before.ends_with("*/"))
            continue;
        const size_t word = source.find_first_not_of(" \t", at + 1);
        if (word != std::string_view::npos && source.substr(word).starts_with("line")) return true;
    }
    return false;
}

// Blanks as wide on a terminal as `text`, which is printable.
std::string marginFor(const std::string& text) {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t previous = uselocale(utf8);
    std::wstring characters(text.size(), L'\0');
    std::mbstowcs(characters.data(), text.c_str(), characters.size());
    std::string margin;
    for (const wchar_t character : characters)
        margin += character == L'\t' ? "\t" : std::string(std::abs(wcwidth(character)), ' ');
    uselocale(previous);
    return margin;
}

std::string excerpt(std::string_view line, int number, size_t offset) {
    offset = std::min(offset, line.size());
    const size_t start = offset > kContextBytes ? offset - kContextBytes : 0;
    const std::string before = printable(line.substr(start, offset - start), "\t");
    const std::string margin = marginFor(before);
    return formatted("%5d | %s%s\n      | %s^\n", number, before.c_str(),
                     printable(line.substr(offset, kContextBytes), "\t").c_str(), margin.c_str());
}

}  // namespace

std::string annotateLog(const std::string& path, const std::string& source, const std::string& log) {
    std::string text;
    std::istringstream entries(log);
    for (std::string entry; std::getline(entries, entry);) {
        int line = 0;
        int column = 0;
        int length = 0;
        std::sscanf(entry.c_str(), "%*d:%d(%d): %n", &line, &column, &length);
        text += printable(path) + (length == 0 ? ": " : formatted(":%d:%d: ", line, column));
        text += printable(entry.substr(length)) + "\n";
        if (length == 0 || line < 1 || source.empty() || hasLineDirective(source)) continue;
        if (const auto quoted = lineOf(source, line)) text += excerpt(*quoted, line, std::max(column, 1) - 1);
    }
    return text;
}

}  // namespace tessera::cli
