#pragma once

#include <map>

#include "report/output.h"

namespace tessera::cli {

// --stats
class Statistics {
public:
    void addFrame(const report::FrameStats& frame);
    // Apart from the frame, since compiling counts even where the frame turns out to be none.
    void addCompiling(const report::FrameStats& frame);
    // There must have been a frame.
    void write(const Output& output) const;

private:
    struct FrameTimes {
        double first, least, median, most;  // Milliseconds.
    };

    FrameTimes frameTimes() const;
    std::vector<report::DrawWork> dearest() const;
    std::string text() const;
    nlohmann::ordered_json json() const;

    std::vector<uint64_t> frameNanoseconds_;
    report::Work work_;
    uint64_t glslNanoseconds_ = 0;
    uint64_t kernelNanoseconds_ = 0;
    // By number and program, summed over the frames in which each was among the dearest.
    std::map<std::pair<uint32_t, uint32_t>, report::DrawWork> draws_;
};

}  // namespace tessera::cli
