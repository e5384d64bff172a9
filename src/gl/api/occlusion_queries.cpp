// EXT_occlusion_query_boolean.
#include "gl/api/entry.h"

namespace tessera::gl::api {
namespace {

// A program that polls for a result sleeps this long each time, which leaves its core to the workers.
constexpr std::chrono::microseconds kPollingWait{50};

// Null if the target has no active query.
const Query* activeQuery(const Context& context, GLenum target) {
    requireOneOf("target", target, {GL_ANY_SAMPLES_PASSED_EXT, GL_ANY_SAMPLES_PASSED_CONSERVATIVE_EXT});
    const Query* query = context.activeQuery.get();
    return query && query->target == target ? query : nullptr;
}

}  // namespace

void glGenQueriesEXT(GLsizei n, GLuint* ids) noexcept {
    enter([&](Context& context) { generateNames(context.queries, n, ids); });
}

// An active query loses its name, but goes on until it is ended.
void glDeleteQueriesEXT(GLsizei n, const GLuint* ids) noexcept {
    enter([&](Context& context) { deleteNames(context.queries, n, ids, [](const Query&) {}); });
}

GLboolean glIsQueryEXT(GLuint id) noexcept {
    return enter([&](Context& context) { return context.queries.find(id) != nullptr; });
}

void glBeginQueryEXT(GLenum target, GLuint id) noexcept {
    enter([&](Context& context) {
        if (activeQuery(context, target) || context.activeQuery) {
            fail(GL_INVALID_OPERATION, "query %u is still active", context.activeQuery->name);
        }
        if (!context.queries.isReserved(id))
            fail(GL_INVALID_OPERATION, "id %u is not a name from glGenQueriesEXT", id);
        raster::SamplesPassed passed = std::make_shared<std::atomic<bool>>(false);
        const std::shared_ptr<Query>& query = context.queries.findOrCreate(id, target);
        if (query->target != target)
            fail(GL_INVALID_OPERATION, "query %u was first begun for another target", id);

        context.renderer.queue().setQuery(passed);
        query->passed = std::move(passed);
        query->ended.reset();
        context.activeQuery = query;
    });
}

void glEndQueryEXT(GLenum target) noexcept {
    enter([&](Context& context) {
        if (!activeQuery(context, target)) fail(GL_INVALID_OPERATION, "no query is active for the target");
        context.renderer.queue().setQuery(nullptr);
        context.activeQuery = nullptr;
    });
}

void glGetQueryivEXT(GLenum target, GLenum pname, GLint* params) noexcept {
    enter([&](Context& context) {
        const Query* query = activeQuery(context, target);
        requireOneOf("pname", pname, {GL_CURRENT_QUERY_EXT});
        storeResult(params, query ? query->name : 0);
    });
}

void glGetQueryObjectuivEXT(GLuint id, GLenum pname, GLuint* params) noexcept {
    enter([&](Context& context) {
        requireOneOf("pname", pname, {GL_QUERY_RESULT_EXT, GL_QUERY_RESULT_AVAILABLE_EXT});
        const std::shared_ptr<Query>& query = context.queries.find(id);
        if (!query || !query->passed) fail(GL_INVALID_OPERATION, "query %u has never been begun", id);
        if (query == context.activeQuery) fail(GL_INVALID_OPERATION, "query %u is still active", id);

        if (!query->ended) query->ended = context.renderer.queue().flush();
        if (pname == GL_QUERY_RESULT_AVAILABLE_EXT)
            return storeResult(params, query->ended->waitFor(kPollingWait));
        query->ended->wait();
        storeResult(params, query->passed->load());
    });
}

}  // namespace tessera::gl::api
