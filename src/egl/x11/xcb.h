// The parts of libxcb that Tessera uses.
#pragma once

#include <xcb/present.h>
#include <xcb/shm.h>
#include <xcb/xcb.h>
#include <xcb/xcbext.h>

#include <cstdlib>
#include <memory>

#include "egl/platform/library.h"

namespace tessera::egl {

struct Xcb : Library {
    Xcb() : Library("libxcb.so.1") {}
    TESSERA_IMPORT(xcb_connect);
    TESSERA_IMPORT(xcb_connection_has_error);
    TESSERA_IMPORT(xcb_create_gc_checked);
    TESSERA_IMPORT(xcb_depth_next);
    TESSERA_IMPORT(xcb_depth_visuals_iterator);
    TESSERA_IMPORT(xcb_discard_reply);
    TESSERA_IMPORT(xcb_disconnect);
    TESSERA_IMPORT(xcb_flush);
    TESSERA_IMPORT(xcb_free_gc_checked);
    TESSERA_IMPORT(xcb_generate_id);
    TESSERA_IMPORT(xcb_get_extension_data);
    TESSERA_IMPORT(xcb_get_file_descriptor);
    TESSERA_IMPORT(xcb_get_geometry);
    TESSERA_IMPORT(xcb_get_geometry_reply);
    TESSERA_IMPORT(xcb_get_setup);
    TESSERA_IMPORT(xcb_get_window_attributes);
    TESSERA_IMPORT(xcb_get_window_attributes_reply);
    TESSERA_IMPORT(xcb_poll_for_reply);
    TESSERA_IMPORT(xcb_poll_for_special_event);
    TESSERA_IMPORT(xcb_put_image_checked);
    TESSERA_IMPORT(xcb_register_for_special_xge);
    TESSERA_IMPORT(xcb_request_check);
    TESSERA_IMPORT(xcb_screen_allowed_depths_iterator);
    TESSERA_IMPORT(xcb_screen_next);
    TESSERA_IMPORT(xcb_setup_roots_iterator);
    TESSERA_IMPORT(xcb_unregister_for_special_event);
    TESSERA_IMPORT(xcb_visualtype_next);
};

struct XcbShm : Library {
    XcbShm() : Library("libxcb-shm.so.0") {}
    TESSERA_IMPORT(xcb_shm_attach_fd_checked);
    TESSERA_IMPORT(xcb_shm_detach_checked);
    TESSERA_IMPORT(xcb_shm_id);
    TESSERA_IMPORT(xcb_shm_put_image_checked);
    TESSERA_IMPORT(xcb_shm_query_version);
    TESSERA_IMPORT(xcb_shm_query_version_reply);
};

struct XcbPresent : Library {
    XcbPresent() : Library("libxcb-present.so.0") {}
    TESSERA_IMPORT(xcb_present_id);
    TESSERA_IMPORT(xcb_present_select_input_checked);
};

inline const Xcb& xcb() { return loaded<Xcb>(); }
inline const XcbShm& xcbShm() { return loaded<XcbShm>(); }
inline const XcbPresent& xcbPresent() { return loaded<XcbPresent>(); }

// Replies, events and errors come from malloc.
struct FreeMemory {
    void operator()(void* memory) const { std::free(memory); }
};
template <typename Message>
using XcbMessage = std::unique_ptr<Message, FreeMemory>;

}  // namespace tessera::egl
