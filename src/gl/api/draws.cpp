// Draws, clears and flushes.
#include "gl/api/entry.h"
#include "gl/float_bits.h"
#include "gl/inspect/inspector.h"

namespace tessera::gl::api {
namespace {

using raster::Topology;

constexpr Token<Topology> kTopologies[] = {
    {GL_TRIANGLES, Topology::Triangles},
    {GL_TRIANGLE_STRIP, Topology::TriangleStrip},
    {GL_TRIANGLE_FAN, Topology::TriangleFan},
    {GL_POINTS, Topology::Points},
    {GL_LINES, Topology::Lines},
    {GL_LINE_STRIP, Topology::LineStrip},
    {GL_LINE_LOOP, Topology::LineLoop},
};

constexpr Token<uint8_t> kIndexSizes[] = {
    {GL_UNSIGNED_SHORT, 2}, {GL_UNSIGNED_INT, 4}, {GL_UNSIGNED_BYTE, 1}};

raster::DrawCall parseDraw(GLenum mode, GLsizei count, GLsizei instances) {
    const Topology topology = parse(kTopologies, mode, "mode");
    requireNotNegative("count", count);
    requireNotNegative("primcount", instances);
    return {.topology = topology,
            .count = static_cast<uint32_t>(count),
            .instances = static_cast<uint32_t>(instances)};
}

raster::DrawCall parseArrays(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    raster::DrawCall call = parseDraw(mode, count, instances);
    requireNotNegative("first", first);
    call.first = first;
    return call;
}

raster::DrawCall parseElements(GLenum mode, GLsizei count, GLenum type, GLsizei instances) {
    raster::DrawCall call = parseDraw(mode, count, instances);
    call.indexSize = parse(kIndexSizes, type, "type");
    return call;
}

// Checks the state that every draw needs and gives it to the queue. False if there is nothing to draw.
bool prepareDraw(Context& context, const raster::DrawCall& call) {
    const raster::Target& target = context.framebuffers.completeImages(Access::Draw).target;
    if (!context.program) {
        if (context.inspector) context.inspector->drawWithoutProgram();
        return false;
    }
    const Executable& executable = *context.program->executable;
    if (executable.samplersConflict()) {
        fail(GL_INVALID_OPERATION, "samplers of different types in program %u use the same texture unit",
             context.program->name);
    }

    Renderer& renderer = context.renderer;
    renderer.useAttributes(executable, context.vertices);
    if (call.count == 0 || call.instances == 0 || target.width == 0) return false;
    renderer.useTarget(target);
    renderer.useFixedState(context.fixed);
    renderer.useProgram(executable, context.textures);
    return true;
}

void submit(Context& context, const raster::DrawCall& call) {
    context.inspector ? context.inspector->draw(call) : context.renderer.queue().draw(call);
}

// What an inspector finds may reach the program's callback, and so waits until the share group is unlocked.
template <typename Body>
void enterDraw(Body body, const char* call = __builtin_FUNCTION()) noexcept {
    enterFramebuffer(Access::Draw, body, call);
    enter(
        [](Context& context) {
            if (context.inspector) context.inspector->deliver();
        },
        call);
}

void drawArrays(Context& context, const raster::DrawCall& call) {
    if (prepareDraw(context, call)) submit(context, call);
}

void drawElements(Context& context, raster::DrawCall&& call, const void* indices) {
    const Buffer* buffer = context.vertices.bound->indices.get();
    if (buffer && buffer->mapping) fail(GL_INVALID_OPERATION, "index buffer %u is mapped", buffer->name);
    if (!prepareDraw(context, call)) return;
    if (!buffer && !indices)
        fail(GL_INVALID_OPERATION, "indices is a null pointer, and no index buffer is bound");

    if (buffer) call.indices.buffer = buffer->storage;
    call.indices.address = reinterpret_cast<uintptr_t>(indices);
    submit(context, call);
}

// The one rule that ANGLE_instanced_arrays has and EXT_instanced_arrays lacks.
void requirePerVertexArray(Context& context) {
    if (!context.program) return;
    const uint32_t active = context.program->executable->attributeMask();
    for (int location = 0; location < kMaxAttributes; ++location) {
        const AttributeArray& array = context.vertices.bound->arrays[location];
        if ((active >> location & 1) && array.enabled && array.divisor == 0) return;
    }
    fail(GL_INVALID_OPERATION, "no active attribute has an enabled array with a divisor of 0");
}

void clear(Context& context, GLbitfield mask) {
    requireBufferBits(mask);
    const raster::Target& target = context.framebuffers.completeImages(Access::Draw).target;
    if (target.width == 0) return;

    const FixedState& state = context.fixed;
    raster::Clear command{
        .area = state.scissorArea(),
        .colorMask = state.blend.writeMask,
        .stencilMask = static_cast<uint8_t>(state.frontStencil.writeMask),
    };
    if (mask & GL_COLOR_BUFFER_BIT) command.color = context.clearValues.color;
    if ((mask & GL_DEPTH_BUFFER_BIT) && state.depthMask) command.depth = context.clearValues.depth;
    if (mask & GL_STENCIL_BUFFER_BIT) command.stencil = static_cast<uint8_t>(context.clearValues.stencil);
    context.renderer.useTarget(target);
    context.inspector ? context.inspector->clear(command, mask) : context.renderer.queue().clear(command);
}

}  // namespace

void glDrawArrays(GLenum mode, GLint first, GLsizei count) noexcept {
    enterDraw([&](Context& context) { drawArrays(context, parseArrays(mode, first, count, 1)); });
}

void glDrawElements(GLenum mode, GLsizei count, GLenum type, const void* indices) noexcept {
    enterDraw([&](Context& context) { drawElements(context, parseElements(mode, count, type, 1), indices); });
}

void glDrawArraysInstancedEXT(GLenum mode, GLint start, GLsizei count, GLsizei primcount) noexcept {
    enterDraw([&](Context& context) { drawArrays(context, parseArrays(mode, start, count, primcount)); });
}

void glDrawElementsInstancedEXT(GLenum mode, GLsizei count, GLenum type, const void* indices,
                                GLsizei primcount) noexcept {
    enterDraw([&](Context& context) {
        drawElements(context, parseElements(mode, count, type, primcount), indices);
    });
}

void glDrawArraysInstancedANGLE(GLenum mode, GLint first, GLsizei count, GLsizei primcount) noexcept {
    enterDraw([&](Context& context) {
        const raster::DrawCall call = parseArrays(mode, first, count, primcount);
        requirePerVertexArray(context);
        drawArrays(context, call);
    });
}

void glDrawElementsInstancedANGLE(GLenum mode, GLsizei count, GLenum type, const void* indices,
                                  GLsizei primcount) noexcept {
    enterDraw([&](Context& context) {
        raster::DrawCall call = parseElements(mode, count, type, primcount);
        requirePerVertexArray(context);
        drawElements(context, std::move(call), indices);
    });
}

void glClear(GLbitfield mask) noexcept {
    // A program that only draws and swaps hears here of what went wrong in its last frame.
    enter([](Context& context) { context.reportFaults(); });
    enterFramebuffer(Access::Draw, [&](Context& context) { clear(context, mask); });
}

void glClearColor(GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) noexcept {
    enter([&](Context& context) { context.clearValues.color = {red, green, blue, alpha}; });
}

void glClearDepthf(GLfloat d) noexcept {
    enter([&](Context& context) { context.clearValues.depth = clampUpTo(d, 1); });
}

void glClearStencil(GLint s) noexcept {
    enter([&](Context& context) { context.clearValues.stencil = s; });
}

void glFlush() noexcept {
    enter([](Context& context) {
        context.renderer.queue().flush();
        context.reportFaults();
    });
}

void glFinish() noexcept {
    enter([](Context& context) {
        context.renderer.queue().flush().wait();
        context.reportFaults();
        if (context.inspector) context.inspector->atFinish();
    });
}

}  // namespace tessera::gl::api
