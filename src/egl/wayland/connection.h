#pragma once

#include <wayland-client.h>

#include <memory>

#include "egl/platform/library.h"

namespace tessera::egl {

constexpr const char* kWaylandLibrary = "libwayland-client.so.0";

// The protocol's inline functions would need the library at link time, so requests are marshalled directly.
struct Wayland : Library {
    Wayland() : Library(kWaylandLibrary) {}
    TESSERA_IMPORT(wl_buffer_interface);
    TESSERA_IMPORT(wl_display_connect);
    TESSERA_IMPORT(wl_display_create_queue);
    TESSERA_IMPORT(wl_display_disconnect);
    TESSERA_IMPORT(wl_display_dispatch_queue_pending);
    TESSERA_IMPORT(wl_display_flush);
    TESSERA_IMPORT(wl_display_get_error);
    TESSERA_IMPORT(wl_display_roundtrip_queue);
    TESSERA_IMPORT(wl_event_queue_destroy);
    TESSERA_IMPORT(wl_proxy_add_listener);
    TESSERA_IMPORT(wl_proxy_create_wrapper);
    TESSERA_IMPORT(wl_proxy_destroy);
    TESSERA_IMPORT(wl_proxy_get_version);
    TESSERA_IMPORT(wl_proxy_marshal_flags);
    TESSERA_IMPORT(wl_proxy_set_queue);
    TESSERA_IMPORT(wl_proxy_wrapper_destroy);
    TESSERA_IMPORT(wl_registry_interface);
    TESSERA_IMPORT(wl_shm_interface);
    TESSERA_IMPORT(wl_shm_pool_interface);
};

inline const Wayland& wayland() { return loaded<Wayland>(); }

template <typename... Arguments>
void sendRequest(void* object, uint32_t opcode, Arguments... arguments) {
    wayland().wl_proxy_marshal_flags(static_cast<wl_proxy*>(object), opcode, nullptr, 0, 0, arguments...);
}

// Sends a request that makes an object. The arguments hold nullptr in the place of its id.
template <typename... Arguments>
wl_proxy* createObject(void* parent, uint32_t opcode, const wl_interface* interface, Arguments... arguments) {
    return wayland().wl_proxy_marshal_flags(static_cast<wl_proxy*>(parent), opcode, interface, 1, 0,
                                            arguments...);
}

inline void destroyObject(wl_proxy* object, uint32_t opcode) {
    wayland().wl_proxy_marshal_flags(object, opcode, nullptr, 0, WL_MARSHAL_FLAG_DESTROY);
}

inline void listen(wl_proxy* object, const void* listener, void* data) {
    wayland().wl_proxy_add_listener(object, static_cast<void (**)()>(const_cast<void*>(listener)), data);
}

// An event queue of our own, so that the program's events are never dispatched here, nor ours there.
class EventQueue {
public:
    // Throws std::bad_alloc.
    EventQueue(wl_display* display, void* parent);
    ~EventQueue();
    EventQueue(const EventQueue&) = delete;
    EventQueue& operator=(const EventQueue&) = delete;

    wl_event_queue* get() const { return queue_; }
    // Stands for the parent. The objects made from it, and from those, report to this queue.
    void* parent() const { return wrapper_; }

private:
    wl_event_queue* const queue_;
    void* const wrapper_;
};

class WaylandConnection {
public:
    // Binds wl_shm. With `owned`, it disconnects the display in the end.
    WaylandConnection(wl_display* display, bool owned);
    ~WaylandConnection();

    wl_display* display() const { return display_.get(); }
    // Null if the compositor has none.
    wl_proxy* shm() const { return shm_; }

private:
    const std::unique_ptr<wl_display, void (*)(wl_display*)> display_;
    const EventQueue queue_;
    wl_proxy* shm_ = nullptr;
};

}  // namespace tessera::egl
