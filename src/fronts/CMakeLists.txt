# The shared libraries: one core that holds all code and state, and three fronts that only jump into it.

# tessera_shared_library(TARGET FILE_NAME SOVERSION SOURCE) exports what SOURCE's version script lists.
function(tessera_shared_library target file_name soversion source)
    set(version_script ${CMAKE_CURRENT_SOURCE_DIR}/${source}.map)
    add_library(${target} SHARED ${source}.cpp)
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${file_name}
        SOVERSION ${soversion}
        LINK_DEPENDS ${version_script}
        BUILD_WITH_INSTALL_RPATH ON
        INSTALL_RPATH $ORIGIN)
    target_link_options(${target} PRIVATE
        LINKER:--version-script=${version_script},--gc-sections,--as-needed,--enable-new-dtags)
    # A sanitizer has to see the calls to the C++ runtime.
    if(NOT TESSERA_SANITIZE)
        target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
    endif()
endfunction()

tessera_shared_library(tessera_core tessera_core 0 core)
target_link_libraries(tessera_core PRIVATE tessera_egl)
# Unloading would leak the C++ runtime's emergency pool, and pull the code from under running workers.
target_link_options(tessera_core PRIVATE LINKER:-z,nodelete)

function(tessera_front target file_name soversion source)
    tessera_shared_library(${target} ${file_name} ${soversion} ${source})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(${target} PRIVATE tessera_core)
endfunction()

tessera_front(tessera_libEGL EGL 1 egl)
tessera_front(tessera_libGLESv2 GLESv2 2 gles2)
target_include_directories(tessera_libGLESv2 PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

find_path(GLVND_INCLUDE_DIR glvnd/libeglabi.h)
if(GLVND_INCLUDE_DIR)
    tessera_front(tessera_vendor EGL_tessera 0 vendor)
    # libglvnd tries vendors in the order of their file names, so that a GPU's driver comes first.
    set(TESSERA_VENDOR_LIBRARY $<TARGET_SONAME_FILE:tessera_vendor>)
    file(READ vendor.json.in vendor_json)
    string(CONFIGURE "${vendor_json}" vendor_json @ONLY)
    file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/share/glvnd/egl_vendor.d/99_tessera.json CONTENT "${vendor_json}")
else()
    message(STATUS "No glvnd/libeglabi.h: the libglvnd vendor library will not be built")
endif()
