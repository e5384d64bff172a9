#include "gl/state/debug_output.h"

#include <new>

#include "gl/limits.h"

namespace tessera::gl {

bool MessageRule::covers(const MessageRule& other) const {
    const auto fits = [](GLenum wanted, GLenum value) { return wanted == GL_DONT_CARE || wanted == value; };
    return fits(source, other.source) && fits(type, other.type) && fits(severity, other.severity) &&
           (!id || id == other.id);
}

DebugOutput::DebugOutput(bool debugContext) : enabled(debugContext), groups_(1) {
    addRule({.severity = GL_DEBUG_SEVERITY_LOW_KHR, .enabled = false});
}

void DebugOutput::send(const MessageKind& kind, std::string_view text) noexcept {
    if (!enabled || !wants(kind)) return;
    try {
        DebugMessage message{kind, std::string(text.substr(0, kMaxDebugMessageLength - 1))};
        if (callback) {
            callback(kind.source, kind.type, kind.id, kind.severity,
                     static_cast<GLsizei>(message.text.size()), message.text.c_str(), userParameter);
        } else if (log.size() < kMaxLoggedMessages) {
            log.push_back(std::move(message));
        }
    } catch (const std::bad_alloc&) {
        return;
    }
}

void DebugOutput::sendCompilerLog(GLuint objectName, bool succeeded, std::string_view text) noexcept {
    if (text.empty()) return;
    const GLenum type = succeeded ? GL_DEBUG_TYPE_OTHER_KHR : GL_DEBUG_TYPE_ERROR_KHR;
    const GLenum severity = succeeded ? GL_DEBUG_SEVERITY_MEDIUM_KHR : GL_DEBUG_SEVERITY_HIGH_KHR;
    send({GL_DEBUG_SOURCE_SHADER_COMPILER_KHR, type, objectName, severity}, text);
}

void DebugOutput::addRule(const MessageRule& rule) {
    std::vector<MessageRule>& rules = groups_.back().rules;
    rules.reserve(rules.size() + 1);
    std::erase_if(rules, [&](const MessageRule& older) { return rule.covers(older); });
    rules.push_back(rule);
}

void DebugOutput::pushGroup(GLenum source, GLuint id, std::string_view text) {
    const MessageKind kind{source, GL_DEBUG_TYPE_PUSH_GROUP_KHR, id, GL_DEBUG_SEVERITY_NOTIFICATION_KHR};
    groups_.push_back({{kind, std::string(text)}, groups_.back().rules});
    send(kind, text);
}

void DebugOutput::popGroup() {
    DebugMessage closing = std::move(groups_.back().opening);
    groups_.pop_back();
    closing.kind.type = GL_DEBUG_TYPE_POP_GROUP_KHR;
    send(closing.kind, closing.text);
}

bool DebugOutput::wants(const MessageKind& kind) const {
    bool wanted = true;
    for (const MessageRule& rule : groups_.back().rules) {
        if (rule.covers({kind.source, kind.type, kind.id, kind.severity})) wanted = rule.enabled;
    }
    return wanted;
}

}  // namespace tessera::gl
