target_link_libraries(ksweep_backend PRIVATE Boost::filesystem ${CMAKE_DL_LIBS})
