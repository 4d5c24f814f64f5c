# shellcheck shell=bash disable=SC2034  # The variables are for the scripts that source this file.
# What scripts/web and scripts/check-web share.

# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
web=$root/build-web

# Debian's tsc and eslint find their libraries here, also under a Node that is not Debian's.
export NODE_PATH=/usr/share/nodejs${NODE_PATH:+:$NODE_PATH}

install_emscripten() {
    local prefix=$web/emscripten
    [[ -e $prefix/complete ]] && return
    command -v micromamba >/dev/null ||
        fail "put Emscripten 4 on the PATH, or micromamba, which can install it"
    note "installing Emscripten in build-web/emscripten"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge emscripten=4.0.9 >&2
    # It comes with only the C library that has assertions. That serves, and saves a long build.
    (cd "$prefix"/lib/emscripten-*/cache/sysroot/lib/wasm32-emscripten && cp libc-debug.a libc.a)
    touch "$prefix/complete"
}

# prepare_web DEBIAN_PACKAGE... installs the tools and those packages. It sets `emcmake`, and
# `node_fused` to a command for Node with relaxed SIMD.
prepare_web() {
    local packages=(cmake ninja-build libglm-dev python3 node-typescript "$@") installing=
    command -v node >/dev/null || packages+=(nodejs)
    if ! emcmake=$(command -v emcmake); then
        emcmake=$web/emscripten/bin/emcmake
        install_emscripten &
        installing=$!
    fi
    install_packages "${packages[@]}"
    [[ -z $installing ]] || wait "$installing"

    # Before version 20, Node has no relaxed SIMD. conda-forge's Emscripten brings a later one.
    if (($(node --print 'parseInt(process.versions.node)') < 20)); then
        PATH=$web/emscripten/bin:$PATH
    fi
    # Node 20 needs a flag for it, which later versions refuse.
    node_fused=(node)
    if [[ $(node --v8-options) == *--experimental-wasm-relaxed-simd* ]]; then
        node_fused+=(--experimental-wasm-relaxed-simd)
    fi
}

# build_modules CMAKE_ARGUMENT... builds both modules, and any targets in `more_targets`.
build_modules() {
    # A compiler cache does not understand Emscripten's driver.
    env -u CMAKE_CXX_COMPILER_LAUNCHER "$emcmake" cmake -S "$root/web" -B "$web/wasm" -G Ninja \
        --log-level=WARNING "$@" >/dev/null
    ninja -C "$web/wasm" -j "$(cores)" module_fused module_emulated "${more_targets[@]}" >&2
}
more_targets=()

# tsc checks the sources' annotations as it writes the declarations.
make_package() {
    rm -rf "$web/package"
    tsc --project "$root/web" >&2
    cp "$root"/web/src/*.js "$web"/wasm/{fused.wasm,emulated.wasm,package/package.json} "$web/package"
    cp "$root/docs/web.md" "$web/package/README.md"
}

# Gathers the page and all that it loads in build-web/demo.
make_demo() {
    local three=${RAYPICK_THREE:-/usr/share/javascript/three} file
    [[ -d $three ]] || fail "set RAYPICK_THREE to a folder that holds three.js r111"
    rm -rf "$web/demo"
    mkdir "$web/demo"
    cp "$root"/web/demo/* "$root/data/harbour.glb" "$web/demo"
    cp -r "$web/package" "$web/demo/raypick"
    for file in build/three.module.js examples/jsm/{loaders/GLTFLoader,controls/OrbitControls}.js; do
        mkdir -p "$web/demo/three/${file%/*}"
        cp "$three/$file" "$web/demo/three/$file"
    done
    cp "$three/build/three.js" "$web/demo/three/build/three.cjs"
}
