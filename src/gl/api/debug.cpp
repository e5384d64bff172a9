// KHR_debug and EXT_debug_marker.
#include <algorithm>

#include "gl/api/entry.h"

namespace tessera::gl::api {
namespace {

void requireSource(GLenum source) {
    if (source < GL_DEBUG_SOURCE_API_KHR || source > GL_DEBUG_SOURCE_OTHER_KHR) failEnum("source", source);
}

void requireProgramSource(GLenum source) {
    requireOneOf("source", source, {GL_DEBUG_SOURCE_APPLICATION_KHR, GL_DEBUG_SOURCE_THIRD_PARTY_KHR});
}

void requireType(GLenum type) {
    if (type >= GL_DEBUG_TYPE_ERROR_KHR && type <= GL_DEBUG_TYPE_OTHER_KHR) return;
    requireOneOf("type", type,
                 {GL_DEBUG_TYPE_MARKER_KHR, GL_DEBUG_TYPE_PUSH_GROUP_KHR, GL_DEBUG_TYPE_POP_GROUP_KHR});
}

void requireSeverity(GLenum severity) {
    requireOneOf("severity", severity,
                 {GL_DEBUG_SEVERITY_HIGH_KHR, GL_DEBUG_SEVERITY_MEDIUM_KHR, GL_DEBUG_SEVERITY_LOW_KHR,
                  GL_DEBUG_SEVERITY_NOTIFICATION_KHR});
}

// A negative length means that the text ends at a NUL.
std::string_view textArgument(const GLchar* characters, GLsizei length, int limit) {
    if (!characters) return {};
    const std::string_view text = length < 0 ? characters : std::string_view(characters, length);
    if (text.size() >= static_cast<size_t>(limit)) {
        fail(GL_INVALID_VALUE, "the text has %zu characters, and must have fewer than %d", text.size(),
             limit);
    }
    return text;
}

Object* findObject(Context& context, GLenum identifier, GLuint name) {
    switch (identifier) {
        case GL_BUFFER_KHR: return context.shared->buffers.find(name).get();
        case GL_TEXTURE: return context.shared->textures.find(name).get();
        case GL_RENDERBUFFER: return context.shared->renderbuffers.find(name).get();
        case GL_FRAMEBUFFER: return context.framebuffers.names().find(name).get();
        case GL_VERTEX_ARRAY_KHR: return context.vertices.vertexArrays.find(name).get();
        case GL_QUERY_KHR: return context.queries.find(name).get();
        case GL_SHADER_KHR:
        case GL_PROGRAM_KHR: {
            ShaderOrProgram* object = context.shared->programs.find(name).get();
            return object && object->isProgram == (identifier == GL_PROGRAM_KHR) ? object : nullptr;
        }
        default: failEnum("identifier", identifier);
    }
}

std::string& labelOf(Context& context, GLenum identifier, GLuint name) {
    Object* object = findObject(context, identifier, name);
    if (!object) fail(GL_INVALID_VALUE, "name %u is not an object of that kind", name);
    return object->label;
}

[[noreturn]] void failSyncPointer() { fail(GL_INVALID_VALUE, "ptr is not a sync object: ES 2.0 has none"); }

// EXT_debug_marker's strings are for a debugger, and here KHR_debug's stream is how one listens.
void sendMarker(Context& context, GLenum type, GLsizei length, const GLchar* marker) {
    if (!context.debug.enabled || length < 0) return;
    std::string_view text;
    if (marker) text = length == 0 ? marker : std::string_view(marker, length);
    context.debug.send({GL_DEBUG_SOURCE_APPLICATION_KHR, type, 0, GL_DEBUG_SEVERITY_NOTIFICATION_KHR}, text);
}

}  // namespace

void glDebugMessageCallbackKHR(GLDEBUGPROCKHR callback, const void* userParam) noexcept {
    enter([&](Context& context) {
        context.debug.callback = callback;
        context.debug.userParameter = userParam;
    });
}

void glGetPointervKHR(GLenum pname, void** params) noexcept {
    enter([&](Context& context) {
        requireOneOf("pname", pname, {GL_DEBUG_CALLBACK_FUNCTION_KHR, GL_DEBUG_CALLBACK_USER_PARAM_KHR});
        storeResult(params, pname == GL_DEBUG_CALLBACK_FUNCTION_KHR
                                ? reinterpret_cast<void*>(context.debug.callback)
                                : const_cast<void*>(context.debug.userParameter));
    });
}

void glDebugMessageControlKHR(GLenum source, GLenum type, GLenum severity, GLsizei count, const GLuint* ids,
                              GLboolean enabled) noexcept {
    enter([&](Context& context) {
        if (source != GL_DONT_CARE) requireSource(source);
        if (type != GL_DONT_CARE) requireType(type);
        if (severity != GL_DONT_CARE) requireSeverity(severity);
        const std::span<const GLuint> listed = arrayArgument("count", count, ids);
        if (count > 0 && (source == GL_DONT_CARE || type == GL_DONT_CARE || severity != GL_DONT_CARE)) {
            fail(GL_INVALID_OPERATION,
                 "a list of ids needs one source, one type and GL_DONT_CARE as severity");
        }

        if (listed.empty())
            context.debug.addRule({source, type, std::nullopt, severity, enabled != GL_FALSE});
        for (const GLuint id : listed)
            context.debug.addRule({source, type, id, severity, enabled != GL_FALSE});
    });
}

void glDebugMessageInsertKHR(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                             const GLchar* buf) noexcept {
    enter([&](Context& context) {
        requireProgramSource(source);
        requireType(type);
        requireSeverity(severity);
        context.debug.send({source, type, id, severity}, textArgument(buf, length, kMaxDebugMessageLength));
    });
}

GLuint glGetDebugMessageLogKHR(GLuint count, GLsizei bufSize, GLenum* sources, GLenum* types, GLuint* ids,
                               GLenum* severities, GLsizei* lengths, GLchar* messageLog) noexcept {
    return enter([&](Context& context) {
        if (messageLog) requireNotNegative("bufSize", bufSize);
        std::list<DebugMessage>& log = context.debug.log;
        GLuint taken = 0;
        for (; taken < count && !log.empty(); ++taken, log.pop_front()) {
            const DebugMessage& message = log.front();
            const auto size = static_cast<GLsizei>(message.text.size() + 1);
            if (messageLog) {
                if (size > bufSize) break;
                messageLog = std::copy_n(message.text.c_str(), size, messageLog);
                bufSize -= size;
            }
            if (sources) sources[taken] = message.kind.source;
            if (types) types[taken] = message.kind.type;
            if (ids) ids[taken] = message.kind.id;
            if (severities) severities[taken] = message.kind.severity;
            if (lengths) lengths[taken] = size;
        }
        return taken;
    });
}

void glPushDebugGroupKHR(GLenum source, GLuint id, GLsizei length, const GLchar* message) noexcept {
    enter([&](Context& context) {
        requireProgramSource(source);
        const std::string_view text = textArgument(message, length, kMaxDebugMessageLength);
        if (context.debug.groupDepth() == kMaxDebugGroupDepth) {
            fail(GL_STACK_OVERFLOW_KHR, "%d groups are already open", kMaxDebugGroupDepth);
        }
        context.debug.pushGroup(source, id, text);
    });
}

void glPopDebugGroupKHR() noexcept {
    enter([](Context& context) {
        if (context.debug.groupDepth() == 1) fail(GL_STACK_UNDERFLOW_KHR, "only the default group is open");
        context.debug.popGroup();
    });
}

void glObjectLabelKHR(GLenum identifier, GLuint name, GLsizei length, const GLchar* label) noexcept {
    enterShared([&](Context& context) {
        std::string& stored = labelOf(context, identifier, name);
        stored = textArgument(label, length, kMaxLabelLength);
    });
}

void glGetObjectLabelKHR(GLenum identifier, GLuint name, GLsizei bufSize, GLsizei* length,
                         GLchar* label) noexcept {
    enterShared([&](Context& context) {
        const std::string& stored = labelOf(context, identifier, name);
        returnString(stored, bufSize, length, label);
        if (!label) storeResult(length, stored.size());
    });
}

void glObjectPtrLabelKHR(const void* /*ptr*/, GLsizei /*length*/, const GLchar* /*label*/) noexcept {
    enter([](Context&) { failSyncPointer(); });
}

void glGetObjectPtrLabelKHR(const void* /*ptr*/, GLsizei /*bufSize*/, GLsizei* /*length*/,
                            GLchar* /*label*/) noexcept {
    enter([](Context&) { failSyncPointer(); });
}

void glInsertEventMarkerEXT(GLsizei length, const GLchar* marker) noexcept {
    enter([&](Context& context) { sendMarker(context, GL_DEBUG_TYPE_MARKER_KHR, length, marker); });
}

void glPushGroupMarkerEXT(GLsizei length, const GLchar* marker) noexcept {
    enter([&](Context& context) {
        ++context.debug.openMarkers;
        sendMarker(context, GL_DEBUG_TYPE_PUSH_GROUP_KHR, length, marker);
    });
}

void glPopGroupMarkerEXT() noexcept {
    enter([](Context& context) {
        if (context.debug.openMarkers == 0) return;
        --context.debug.openMarkers;
        sendMarker(context, GL_DEBUG_TYPE_POP_GROUP_KHR, 0, nullptr);
    });
}

}  // namespace tessera::gl::api
