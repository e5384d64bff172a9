#pragma once

#include <sys/types.h>

#include <memory>
#include <shared_mutex>

#include "egl/x11/xcb.h"

namespace tessera::egl {

// A connection to an X server, which is usually the program's own. So every request is a checked one:
// its error comes back here and never reaches the program's event queue or error handler.
class X11Connection {
public:
    enum class Kind : bool { Owned, Borrowed };

    X11Connection(xcb_connection_t* connection, Kind kind);
    ~X11Connection();
    X11Connection(const X11Connection&) = delete;
    X11Connection& operator=(const X11Connection&) = delete;

    // Keeps the connection from being closed. It is false if the connection is closed or broken already.
    class Use {
    public:
        explicit Use(X11Connection& connection);

        operator xcb_connection_t*() const { return raw_; }

        // Drops the error of a request, without waiting for it.
        void ignore(xcb_void_cookie_t request) const;
        // Costs a round trip.
        bool succeeded(xcb_void_cookie_t request) const;

        // Null if the request failed.
        template <typename Reply, typename Cookie>
        XcbMessage<Reply> await(Reply* (*receive)(xcb_connection_t*, Cookie, xcb_generic_error_t**),
                                Cookie request) const {
            xcb_generic_error_t* error = nullptr;
            XcbMessage<Reply> reply(receive(raw_, request, &error));
            std::free(error);
            return reply;
        }

        XcbMessage<xcb_get_geometry_reply_t> geometryOf(xcb_drawable_t drawable) const;
        bool hasExtension(xcb_extension_t* extension) const;

    private:
        std::shared_lock<std::shared_mutex> lock_;
        xcb_connection_t* raw_;
    };

    // The program is closing the connection.
    void close();
    bool closed();

private:
    std::shared_mutex closing_;
    xcb_connection_t* raw_;
    const Kind kind_;
    const pid_t process_;
};

// The connection under an Xlib Display, or null if libX11-xcb is missing.
std::shared_ptr<X11Connection> borrowXlibConnection(void* display);
int defaultXlibScreen(void* display);

}  // namespace tessera::egl
