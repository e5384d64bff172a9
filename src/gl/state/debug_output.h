// KHR_debug's stream of messages: its filters, its groups, its callback and its log.
#pragma once

#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gl/entry_points.h"

namespace tessera::gl {

struct MessageKind {
    GLenum source;
    GLenum type;
    GLuint id;
    GLenum severity;
};

struct DebugMessage {
    MessageKind kind;
    std::string text;
};

// Turns a set of messages on or off. GL_DONT_CARE, or no id, matches any.
struct MessageRule {
    GLenum source = GL_DONT_CARE;
    GLenum type = GL_DONT_CARE;
    std::optional<GLuint> id;
    GLenum severity = GL_DONT_CARE;
    bool enabled = true;

    // Whether this rule matches every message that `other` does.
    bool covers(const MessageRule& other) const;
};

class DebugOutput {
public:
    explicit DebugOutput(bool debugContext);

    // May call the program, so no lock may be held. A message is dropped if there is no memory for it.
    void send(const MessageKind& kind, std::string_view text) noexcept;
    void sendCompilerLog(GLuint objectName, bool succeeded, std::string_view text) noexcept;

    void addRule(const MessageRule& rule);
    // Whether the rules let such a message through.
    bool wants(const MessageKind& kind) const;

    int groupDepth() const { return static_cast<int>(groups_.size()); }
    void pushGroup(GLenum source, GLuint id, std::string_view text);
    void popGroup();

    bool enabled;
    bool synchronous = false;  // Only stored: messages always come from the context's own thread.
    GLDEBUGPROCKHR callback = nullptr;
    const void* userParameter = nullptr;
    std::list<DebugMessage> log;  // Oldest first.
    uint64_t openMarkers = 0;     // EXT_debug_marker's groups, which have no filters and no limit.

private:
    struct Group {
        DebugMessage opening;
        std::vector<MessageRule> rules;  // The last that matches decides.
    };

    std::vector<Group> groups_;  // Never empty.
};

}  // namespace tessera::gl
