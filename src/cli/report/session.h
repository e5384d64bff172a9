#pragma once

#include <sys/types.h>

#include "base/wire.h"
#include "report/finding_log.h"
#include "report/history.h"
#include "report/options.h"
#include "report/statistics.h"

namespace tessera::cli {

// Turns the records of all of a program's processes into the reports that the options ask for. Frames are
// numbered from 1, in the order of their arrival. One thread uses it at a time.
class Session {
public:
    // Throws std::exception.
    explicit Session(const ReportOptions& options);

    report::Request receive(pid_t process, std::string_view bytes);
    // Says why, and ends the session.
    void fail(const std::string& reason);
    // Writes what has to wait for the program's end.
    void finish();

    bool hasAllFrames() const { return frames_ == options_.frames; }
    bool lacksPicture() const { return frames_ == 0 && options_.wantsPicture(); }
    bool hasFailed() const { return failed_; }
    bool isOver() const { return hasAllFrames() || failed_; }

private:
    void take(pid_t process, wire::Reader reader);
    void addFrame(pid_t process, report::Frame frame);
    void acceptHeld();
    void accept(report::Frame frame);
    void showPixel();
    uint64_t tracedFrame() const { return options_.frames.value_or(1); }

    const ReportOptions options_;
    Output output_;
    FindingLog findings_{output_};
    Statistics statistics_;
    std::optional<TracedPixel> pixel_;  // In the latest frame, until it is shown.

    bool hadContext_ = false;
    bool failed_ = false;
    bool lackedDepth_ = false;
    uint64_t frames_ = 0;
    // The last process to send a frame, and its provisional ones.
    pid_t sender_ = 0;
    bool senderNeverSwaps_ = false;
    std::vector<report::Frame> held_;
};

}  // namespace tessera::cli
