# A project of its own. It needs Riffle's installed plugin.h, and links nothing.
cmake_minimum_required(VERSION 3.25)
project(riffle_sample_plugin LANGUAGES C)

find_path(RIFFLE_INCLUDE_DIR riffle/plugin.h REQUIRED)

add_library(riffle-sample MODULE plugin.c)
target_include_directories(riffle-sample PRIVATE ${RIFFLE_INCLUDE_DIR})
target_compile_features(riffle-sample PRIVATE c_std_11)
set_target_properties(riffle-sample PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)

configure_file(sample.yaml sample.yaml COPYONLY)
