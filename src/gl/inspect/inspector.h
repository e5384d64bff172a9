// Watches a context on behalf of `tessera run`, or of KHR_debug. Other contexts have no inspector, and pay
// only for finding that out.
#pragma once

#include <set>

#include "gl/inspect/depth_clears.h"
#include "gl/inspect/frame_log.h"

namespace tessera::gl::inspect {

class Inspector {
public:
    // Null if nobody would hear from it.
    static std::unique_ptr<Inspector> create(Context& context);
    Inspector(Context& context, const report::Request& request);

    // With the share group locked. The first two take the place of the queue's, which has been given the
    // state.
    void draw(const raster::DrawCall& call);
    void clear(const raster::Clear& clear, GLbitfield mask);
    void drawWithoutProgram();

    // The rest may call the program or end the process, so no lock may be held.

    // Passes on what the last draw showed.
    void deliver();
    void reportError(GLenum code, const char* call, const char* cause) noexcept;
    void reportCompilerLog(const char* what, GLuint name, bool succeeded, std::string_view log);
    void reportAbandonedDraw();

    // A frame ends at each of these, or at only the first once the process has swapped.
    void atSwap(const DrawableBuffers& shown);
    void atFinish();
    void atRead(const raster::ImageRef& color);

private:
    FrameLog& frame();
    bool explains(GLuint program);
    void drawAndExplain(const ObservedDraw& draw);
    void add(const report::Origin& origin, Findings findings);
    void send(report::Finding finding);
    void endFrameWithoutSwap(const raster::Target& target);
    void endFrame(const raster::Target& target, bool swapped);

    Context& context_;
    report::Request request_;
    raster::Probe probe_;

    std::optional<FrameLog> frame_;
    FrameLog::Clock::time_point lastFrameEnd_ = FrameLog::Clock::now();
    bool frameEnded_ = false;  // Nothing has been drawn since `frame_` was sent.

    DepthClears depthClears_;
    Findings undelivered_;
    raster::Faults faults_;
    std::set<std::string> debugMessagesSent_;
    std::map<GLuint, int> drawsByProgram_;
};

}  // namespace tessera::gl::inspect
