// Loads one file with assimp, and prints what `once` in src/main.rs prints.

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp/version.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static unsigned long triangles(const struct aiScene *scene, const struct aiNode *node) {
    unsigned long count = 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++) count += scene->mMeshes[node->mMeshes[i]]->mNumFaces;
    for (unsigned i = 0; i < node->mNumChildren; i++) count += triangles(scene, node->mChildren[i]);
    return count;
}

int main(int count, char **arguments) {
    if (count != 2) return 2;
    double start = now();
    // The least that gives triangles. Cerium also joins an OBJ's equal corners, which assimp is spared.
    const struct aiScene *scene = aiImportFile(arguments[1], aiProcess_Triangulate);
    double seconds = now() - start;
    if (!scene) {
        fprintf(stderr, "%s\n", aiGetErrorString());
        return 1;
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("{\"seconds\": %f, \"peak_bytes\": %ld, \"triangles\": %lu, \"version\": \"%u.%u\"}\n", seconds,
           usage.ru_maxrss * 1024, triangles(scene, scene->mRootNode), aiGetVersionMajor(), aiGetVersionMinor());
}
