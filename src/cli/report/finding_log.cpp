#include "report/finding_log.h"

#include <charconv>

#include "json.h"
#include "printable.h"

namespace tessera::cli {
namespace {

constexpr std::array kLevelNames{"error", "warning", "note"};

// One wrong call in a loop gives another text for each value of its argument.
constexpr size_t kMaxTextsOfOneError = 4;

constexpr size_t kMaxDraws = 10000;
constexpr int kMaxRunsShown = 8;

struct Token {
    const char* name;
    unsigned value;
};
constexpr Token kTokens[] = {
#include "gl_tokens.inc"
};

// The driver knows GL's tokens only by number: "0x0DE1" becomes "GL_TEXTURE_2D (0x0DE1)".
std::string withTokenNames(std::string text) {
    for (size_t at = text.find(" 0x"); at != std::string::npos; at = text.find(" 0x", at + 1)) {
        const size_t start = at + 1;
        unsigned value = 0;
        const char* end = std::from_chars(&text[start + 2], text.data() + text.size(), value, 16).ptr;
        const auto* token = std::find_if(std::begin(kTokens), std::end(kTokens),
                                         [&](const Token& candidate) { return candidate.value == value; });
        if (token != std::end(kTokens))
            text.insert(end - text.data(), ")").insert(start, token->name + std::string(" ("));
    }
    return text;
}

std::string indented(const std::string& text) {
    std::string result;
    for (const char character : text) result += character == '\n' ? "\n    " : std::string(1, character);
    return result;
}

// For example ", in draws 1-3, 7".
std::string drawsText(const std::set<uint32_t>& draws) {
    std::string text;
    int runs = 0;
    for (auto next = draws.begin(); next != draws.end();) {
        if (runs++ == kMaxRunsShown) return text + " and more";
        const uint32_t first = *next;
        uint32_t last = first;
        while (++next != draws.end() && *next == last + 1) last++;
        text += runs > 1 ? ", " : draws.size() == 1 ? ", in draw " : ", in draws ";
        text += formatted(first == last ? "%u" : "%u-%u", first, last);
    }
    return text;
}

bool isGlError(const report::Finding& finding) { return finding.cause.starts_with("GL_"); }

}  // namespace

void FindingLog::add(uint64_t frame, const report::Finding& finding) {
    auto& texts = entryByKeyAndText_[finding.key()];
    const std::string text = finding.draw.number == 0 ? finding.text : "";
    auto found = texts.find(text);
    if (found == texts.end() && isGlError(finding) && texts.size() == kMaxTextsOfOneError)
        found = texts.begin();
    if (found != texts.end()) {
        Entry& entry = entries_[found->second];
        entry.repeats++;
        if (finding.draw.number != 0 && entry.draws.size() < kMaxDraws)
            entry.draws.insert(finding.draw.number);
        return;
    }
    const std::string heading =
        "frame " + std::to_string(frame) + (finding.draw.number == 0 ? "" : ", " + textOf(finding.draw));
    texts.emplace(text, entries_.size());
    entries_.push_back({heading, finding.cause + (isGlError(finding) ? " in " + finding.subject : "")});
    onlyNotes_ &= finding.level == report::Level::Note;
    show(frame, finding, heading);
}

void FindingLog::show(uint64_t frame, const report::Finding& finding, const std::string& heading) const {
    const char* level = kLevelNames[static_cast<size_t>(finding.level)];
    const std::string text = isGlError(finding) ? withTokenNames(finding.text) : finding.text;
    if (output_.isJson()) {
        Json object{{"type", "finding"},
                    {"id", entries_.size()},
                    {"level", level},
                    {"cause", finding.cause},
                    {"frame", frame}};
        if (finding.draw.number != 0) object.update(jsonOf(finding.draw));
        object["text"] = text;
        return output_.writeJson(object);
    }
    const std::string error = isGlError(finding) ? finding.cause + " in " : "";
    output_.write(formatted("tessera: %s: %s: %s%s\n", level, heading.c_str(), error.c_str(),
                            indented(printable(text, "\n")).c_str()));
}

void FindingLog::summarize() const {
    for (size_t i = 0; i < entries_.size(); i++) {
        const Entry& entry = entries_[i];
        if (entry.repeats == 0) continue;
        if (output_.isJson()) {
            output_.writeJson(
                {{"type", "repeats"}, {"id", i + 1}, {"count", entry.repeats}, {"draws", entry.draws}});
        } else {
            output_.write(formatted("tessera: %s like %s: %s%s\n", counted(entry.repeats, "repeat").c_str(),
                                    entry.heading.c_str(), entry.cause.c_str(),
                                    drawsText(entry.draws).c_str()));
        }
    }
    if (output_.isJson() || !onlyNotes_) return;
    output_.write(
        entries_.empty()
            ? "tessera: --explain found nothing to report\n"
            : "tessera: no errors or warnings; a note matters only if you expected to see that draw\n");
}

}  // namespace tessera::cli
