tessera_layer(egl gl)

# Only the headers of the window systems are needed here: their libraries load when a display asks for them.
foreach(header EGL/eglext.h X11/Xlib-xcb.h xcb/shm.h xcb/present.h wayland-client.h wayland-egl-backend.h)
    string(MAKE_C_IDENTIFIER TESSERA_FOLDER_OF_${header} folder)
    find_path(${folder} ${header} PATH_SUFFIXES wayland REQUIRED)
    mark_as_advanced(${folder})
    target_include_directories(tessera_egl SYSTEM PRIVATE ${${folder}})
endforeach()
target_link_libraries(tessera_egl PRIVATE ${CMAKE_DL_LIBS})
