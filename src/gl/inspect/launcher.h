// The driver's end of base/report.h.
#pragma once

#include "base/report.h"
#include "base/wire.h"

namespace tessera::gl::inspect {

bool hasLauncher();

// Returns the launcher's answer, which asks for nothing if there is no launcher or it has gone.
report::Request sendToLauncher(std::string_view bytes);

template <typename Record>
report::Request tellLauncher(Record& record) {
    wire::Writer writer;
    writer.bytes(&Record::kKind, sizeof Record::kKind);
    wire::visit(writer, record);
    return sendToLauncher(writer.out);
}

// Ends the process in the middle of a GL call, where its exit handlers cannot safely run.
[[noreturn]] void endProcess();

}  // namespace tessera::gl::inspect
