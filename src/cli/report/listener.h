// The launcher's end of base/report.h.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <optional>
#include <thread>

#include "report/session.h"

namespace tessera::cli {

// Serves one record at a time, on a thread of its own. Once the session has asked for an exit, it also ends
// the launcher's child, if that is a script or a parent which would go on.
class Listener {
public:
    // Throws std::exception.
    Listener(const std::filesystem::path& socketPath, Session& session);
    ~Listener();
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    void start(pid_t child);

private:
    class Descriptor {
    public:
        // Throws std::system_error if `number` is negative.
        explicit Descriptor(int number);
        ~Descriptor();
        Descriptor(const Descriptor&) = delete;
        Descriptor& operator=(const Descriptor&) = delete;

        operator int() const { return number_; }

    private:
        int number_;
    };

    enum class Wait : uint8_t { Readable, TimedOut, Stopped };

    void run(pid_t child);
    void serve(const Descriptor& connection);
    Wait waitFor(int descriptor, int milliseconds) const;

    Session& session_;
    Descriptor socket_;
    Descriptor stop_;
    std::thread thread_;
};

}  // namespace tessera::cli
