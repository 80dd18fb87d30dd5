# For builds on ROS wheels, as CMAKE_PROJECT_INCLUDE. Drops the exported include folders that CMake would refuse.
function(drop_exported_includes kind pattern)
  get_directory_property(targets ${kind})
  foreach(target IN LISTS targets)
    get_property(folders TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
    list(FILTER folders EXCLUDE REGEX ${pattern})
    set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${folders})
  endforeach()
endfunction()

# The wheels name folders of the machine that built them.
cmake_language(DEFER CALL drop_exported_includes IMPORTED_TARGETS "^/opt/python/")
# With .venv inside the checkout, numpy's headers lie in the source tree.
cmake_language(DEFER CALL drop_exported_includes BUILDSYSTEM_TARGETS "/site-packages/numpy/")
