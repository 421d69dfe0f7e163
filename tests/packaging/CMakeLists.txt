# Each installs this build outside the checkout, and uses it as a user would. git.test.js is `make test-git-install`,
# and release.test.js is `make test-package`.
foreach(name bundlers c hosts npm vite without-addon)
    add_test(NAME packaging/${name} COMMAND ${WEFT_NODE} --test-reporter=spec ${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.js)
    set_tests_properties(packaging/${name} PROPERTIES ENVIRONMENT BUILD_FOLDER=${PROJECT_BINARY_DIR} COST 15)
endforeach()
