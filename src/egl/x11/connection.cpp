#include "egl/x11/connection.h"

#include <unistd.h>

#include <mutex>

namespace tessera::egl {

X11Connection::X11Connection(xcb_connection_t* connection, Kind kind)
    : raw_(connection), kind_(kind), process_(getpid()) {}

X11Connection::~X11Connection() {
    // Disconnecting shuts the socket down, which in the child of a fork would cut off the parent too.
    if (kind_ == Kind::Owned && process_ == getpid()) xcb().xcb_disconnect(raw_);
}

void X11Connection::close() {
    const std::lock_guard guard(closing_);
    raw_ = nullptr;
}

bool X11Connection::closed() {
    const std::shared_lock guard(closing_);
    return raw_ == nullptr;
}

X11Connection::Use::Use(X11Connection& connection) : lock_(connection.closing_), raw_(connection.raw_) {
    if (raw_ && xcb().xcb_connection_has_error(raw_)) raw_ = nullptr;
}

void X11Connection::Use::ignore(xcb_void_cookie_t request) const {
    xcb().xcb_discard_reply(raw_, request.sequence);
}

bool X11Connection::Use::succeeded(xcb_void_cookie_t request) const {
    const XcbMessage<xcb_generic_error_t> error(xcb().xcb_request_check(raw_, request));
    return !error && !xcb().xcb_connection_has_error(raw_);
}

XcbMessage<xcb_get_geometry_reply_t> X11Connection::Use::geometryOf(xcb_drawable_t drawable) const {
    if (!raw_) return nullptr;
    return await(xcb().xcb_get_geometry_reply, xcb().xcb_get_geometry(raw_, drawable));
}

bool X11Connection::Use::hasExtension(xcb_extension_t* extension) const {
    const xcb_query_extension_reply_t* reply = xcb().xcb_get_extension_data(raw_, extension);
    return reply && reply->present;
}

}  // namespace tessera::egl
