# The colcon build. pip runs it too, through setup.py, for the messages and the ROS index.
cmake_minimum_required(VERSION 3.20)
project(evaluator_ros)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB messages RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS msg/*.msg)
rosidl_generate_interfaces(${PROJECT_NAME} ${messages} DEPENDENCIES builtin_interfaces std_msgs)

# Not ament_python_install_package(): rosidl has already called it for this name.
# The generated msg/ and *.so that an editable pip install leaves in the source are not ours to install.
ament_get_python_install_dir(python_dir)
install(DIRECTORY evaluator_ros/ offline models DESTINATION ${python_dir}/${PROJECT_NAME}
  PATTERN "*.pyc" EXCLUDE PATTERN "*.so" EXCLUDE PATTERN "*/msg/*" EXCLUDE)
install(DIRECTORY msg/ DESTINATION ${python_dir}/${PROJECT_NAME}/definitions PATTERN "*.pyc" EXCLUDE)
install(DIRECTORY launch config DESTINATION share/${PROJECT_NAME} PATTERN "*.pyc" EXCLUDE)

# An executable that runs `evaluator` with the given leading arguments, written as a Python list.
function(install_command name destination arguments)
  # Executable already here, because --symlink-install only links to it.
  configure_file(cmake/command.py.in commands/${name} @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/commands/${name} DESTINATION ${destination})
endfunction()
install_command(evaluator bin "[]")
install_command(evaluator_node lib/${PROJECT_NAME} "[\"node\"]")
install_command(evaluator_dashboard lib/${PROJECT_NAME} "[\"dashboard\"]")
install_command(signs_node lib/${PROJECT_NAME} "[\"signs\", \"node\"]")

# `colcon test` runs these on the installed package, from a folder where the source cannot hide it.
if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  ament_add_pytest_test(installed tests/live/test_installed.py WORKING_DIRECTORY ${PROJECT_BINARY_DIR} TIMEOUT 300)
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
