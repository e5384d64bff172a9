# `cmake --install`, the CMake package, the pkg-config files and CPack.
# Nothing installed holds an absolute path, so an installation can be moved.

include(CMakePackageConfigHelpers)

set(staging ${PROJECT_BINARY_DIR}/packaging)
set(include_dir ${CMAKE_INSTALL_INCLUDEDIR}/tessera)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Tessera)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(TARGETS tessera_core tessera_libEGL tessera_libGLESv2 EXPORT Tessera
    LIBRARY DESTINATION ${TESSERA_INSTALL_DRIVERDIR} INCLUDES DESTINATION ${include_dir})
if(TESSERA_BUILD_COMMAND)
    install(TARGETS tessera EXPORT Tessera)
endif()

# The headers have a folder of their own too, so that only programs that ask for Tessera see them.
install(DIRECTORY include/GLES2 DESTINATION ${include_dir})
foreach(header EGL/egl.h EGL/eglext.h EGL/eglplatform.h KHR/khrplatform.h)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${TESSERA_FOLDER_OF_EGL_eglext_h}/${header} DESTINATION ${include_dir}/${folder})
endforeach()

if(TARGET tessera_vendor)
    # libglvnd opens the vendor by name, which a link in the ordinary library folder answers to.
    set(TESSERA_VENDOR_LIBRARY libEGL_tessera.so.0)
    set_target_properties(tessera_vendor PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/tessera")
    install(TARGETS tessera_vendor LIBRARY DESTINATION ${TESSERA_INSTALL_DRIVERDIR} NAMELINK_SKIP)
    configure_file(src/fronts/vendor.json.in ${staging}/99_tessera.json)
    install(FILES ${staging}/99_tessera.json DESTINATION ${CMAKE_INSTALL_DATADIR}/glvnd/egl_vendor.d)
    file(CREATE_LINK tessera/${TESSERA_VENDOR_LIBRARY} ${staging}/${TESSERA_VENDOR_LIBRARY} SYMBOLIC)
    install(FILES ${staging}/${TESSERA_VENDOR_LIBRARY} DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

install(EXPORT Tessera NAMESPACE Tessera:: FILE TesseraConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(${staging}/TesseraConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${staging}/TesseraConfigVersion.cmake DESTINATION ${package_dir})

cmake_path(RELATIVE_PATH TESSERA_INSTALL_DRIVERDIR BASE_DIRECTORY ${pkgconfig_dir} OUTPUT_VARIABLE pkgconfig_to_driver)
cmake_path(RELATIVE_PATH include_dir BASE_DIRECTORY ${pkgconfig_dir} OUTPUT_VARIABLE pkgconfig_to_include)
foreach(library EGL GLESv2)
    string(TOLOWER tessera-${library} module)
    configure_file(cmake/tessera.pc.in ${staging}/${module}.pc @ONLY)
    install(FILES ${staging}/${module}.pc DESTINATION ${pkgconfig_dir})
endforeach()

install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tessera)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ DEB)
    set(CPACK_PACKAGE_NAME tessera)
    set(CPACK_PACKAGE_CONTACT "The Tessera developers")
    set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
    set(CPACK_PACKAGE_FILE_NAME tessera-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION libs)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
        "A software driver that programs use only when asked to: start one with `tessera run`.")
    include(CPack)
endif()
