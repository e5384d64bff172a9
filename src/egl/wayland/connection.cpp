#include "egl/wayland/connection.h"

#include <new>
#include <string_view>

namespace tessera::egl {
namespace {

void onGlobal(void* data, wl_registry* registry, uint32_t name, const char* interface, uint32_t /*version*/) {
    wl_proxy*& shm = *static_cast<wl_proxy**>(data);
    if (shm || std::string_view(interface) != "wl_shm") return;
    shm = createObject(registry, WL_REGISTRY_BIND, wayland().wl_shm_interface, name, interface, 1U, nullptr);
}

constexpr wl_registry_listener kRegistryListener{onGlobal, [](void*, wl_registry*, uint32_t) {}};

void keepConnected(wl_display* /*display*/) {}

}  // namespace

EventQueue::EventQueue(wl_display* display, void* parent)
    : queue_(wayland().wl_display_create_queue(display)),
      wrapper_(queue_ ? wayland().wl_proxy_create_wrapper(parent) : nullptr) {
    if (!wrapper_) {
        if (queue_) wayland().wl_event_queue_destroy(queue_);
        throw std::bad_alloc();
    }
    wayland().wl_proxy_set_queue(static_cast<wl_proxy*>(wrapper_), queue_);
}

EventQueue::~EventQueue() {
    wayland().wl_proxy_wrapper_destroy(wrapper_);
    wayland().wl_event_queue_destroy(queue_);
}

WaylandConnection::WaylandConnection(wl_display* display, bool owned)
    : display_(display, owned ? wayland().wl_display_disconnect : keepConnected), queue_(display, display) {
    wl_proxy* registry =
        createObject(queue_.parent(), WL_DISPLAY_GET_REGISTRY, wayland().wl_registry_interface, nullptr);
    if (!registry) return;
    listen(registry, &kRegistryListener, &shm_);
    wayland().wl_display_roundtrip_queue(display, queue_.get());
    wayland().wl_proxy_destroy(registry);
}

WaylandConnection::~WaylandConnection() {
    if (shm_) wayland().wl_proxy_destroy(shm_);
}

}  // namespace tessera::egl
