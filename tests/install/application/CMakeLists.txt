# The quickstart, as a user's own project would build it.
cmake_minimum_required(VERSION 3.25)
project(application LANGUAGES CXX)

find_package(riffle 0.1 REQUIRED)
add_executable(application ../../../samples/quickstart.cpp)
target_link_libraries(application PRIVATE riffle::riffle)
