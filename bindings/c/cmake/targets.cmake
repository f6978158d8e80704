# Defines trackspace::trackspace, which is the shared library, and trackspace::static. Further arguments go to add_library.
function(trackspace_add_targets include_folder library_folder shared_folder)
    add_library(trackspace::trackspace SHARED IMPORTED ${ARGN})
    add_library(trackspace::static STATIC IMPORTED ${ARGN})
    set_target_properties(trackspace::trackspace trackspace::static PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${include_folder}")
    if(WIN32)
        set(system_libraries advapi32 bcrypt ntdll userenv ws2_32)
        set_target_properties(trackspace::trackspace PROPERTIES
            IMPORTED_LOCATION "${shared_folder}/trackspace.dll" IMPORTED_IMPLIB "${library_folder}/trackspace.dll.lib")
    else()
        set(system_libraries m pthread ${CMAKE_DL_LIBS})
        set_target_properties(trackspace::trackspace PROPERTIES
            IMPORTED_LOCATION "${shared_folder}/libtrackspace${CMAKE_SHARED_LIBRARY_SUFFIX}" IMPORTED_NO_SONAME TRUE)
    endif()
    set_target_properties(trackspace::static PROPERTIES
        IMPORTED_LOCATION "${library_folder}/${CMAKE_STATIC_LIBRARY_PREFIX}trackspace${CMAKE_STATIC_LIBRARY_SUFFIX}"
        INTERFACE_LINK_LIBRARIES "${system_libraries}")
endfunction()
