#pragma once

#include <map>
#include <set>

#include "report/output.h"

namespace tessera::cli {

// --explain: shows each finding once, and counts its repeats.
class FindingLog {
public:
    explicit FindingLog(const Output& output) : output_(output) {}

    void add(uint64_t frame, const report::Finding& finding);
    void summarize() const;

private:
    struct Entry {
        std::string heading;
        std::string cause;
        uint64_t repeats = 0;
        std::set<uint32_t> draws;  // The numbers that the repeats had in their frames.
    };

    void show(uint64_t frame, const report::Finding& finding, const std::string& heading) const;

    const Output& output_;
    bool onlyNotes_ = true;
    std::vector<Entry> entries_;  // In the order of showing.
    std::map<std::string, std::map<std::string, size_t>> entryByKeyAndText_;
};

}  // namespace tessera::cli
