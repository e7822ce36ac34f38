#include "roots.h"

#include <stdlib.h>

#include "names.h"
#include "sampler.h"

#define MOST_ROOTS (1 << 15)

// The JVM compares each tagged object with each tag asked for, and holds off safepoints meanwhile.
#define TAGS_AT_ONCE 256

// An object that has been met has its number as its tag, from 1 on.
#define TAG_IGNORED_CLASS (-1)
#define TAG_THREAD_ARRAY (-2)

// These must equal the constants of LeakChaserLibrary.
#define NO_THREAD 0
#define IS_THREAD (-1)

typedef struct {
  jlong tag;
  jlong thread_id;
  jmethodID method;
  // In a method that is not native, these are the constants of its compiled code.
  bool jni_local;
} Root;

typedef struct {
  jlong caller_id;
  Root *roots;
  jsize count;
  jsize tags;
  // Whether the walk has come to the virtual threads that were asked for.
  bool in_virtual_threads;
  jlong pauses;
} Search;

static jint add(Search *search, jlong *tag, Root root) {
  if (search->count == MOST_ROOTS) return JVMTI_VISIT_ABORT;
  if (*tag >= 0 && root.thread_id != search->caller_id) {
    if (*tag == 0) *tag = ++search->tags;
    root.tag = *tag;
    search->roots[search->count++] = root;
  }
  return 0;
}

static jint add_local(Search *search, jlong *tag, jvmtiHeapReferenceKind kind,
                      const jvmtiHeapReferenceInfo *info) {
  Root root = kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL
                  ? (Root){0, info->stack_local.thread_id, info->stack_local.method, false}
                  : (Root){0, info->jni_local.thread_id, info->jni_local.method, true};
  return add(search, tag, root);
}

// HotSpot reports threads with their stacks, then JNI's globals, then classes. Stopping there
// spares JDK 17 from resetting a mark in every object of the heap.
static jint JNICALL on_root(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info,
                            jlong class_tag, jlong referrer_class_tag, jlong size, jlong *tag,
                            jlong *referrer_tag, jint length, void *data) {
  Search *search = data;
  search->pauses = base_pauses();
  if (class_tag == TAG_IGNORED_CLASS) return 0;
  switch (kind) {
    case JVMTI_HEAP_REFERENCE_THREAD:
    // A virtual thread that is mounted.
    case JVMTI_HEAP_REFERENCE_OTHER:
      return add(search, tag, (Root){.thread_id = IS_THREAD});
    case JVMTI_HEAP_REFERENCE_STACK_LOCAL:
    case JVMTI_HEAP_REFERENCE_JNI_LOCAL:
      return add_local(search, tag, kind, info);
    case JVMTI_HEAP_REFERENCE_JNI_GLOBAL:
      return add(search, tag, (Root){.thread_id = NO_THREAD});
    default:
      return JVMTI_VISIT_ABORT;
  }
}

// The JVM reports an unmounted thread's stack only in a walk from the roots, when that comes to the
// thread. So this one follows nothing but our array of threads, which is a root of the caller's.
static jint JNICALL on_way_to_threads(jvmtiHeapReferenceKind kind,
                                      const jvmtiHeapReferenceInfo *info, jlong class_tag,
                                      jlong referrer_class_tag, jlong size, jlong *tag,
                                      jlong *referrer_tag, jint length, void *data) {
  Search *search = data;
  search->pauses = base_pauses();
  if (*tag == TAG_THREAD_ARRAY) return JVMTI_VISIT_OBJECTS;
  if (kind == JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT) {
    search->in_virtual_threads = true;
    return JVMTI_VISIT_OBJECTS;
  }
  bool wanted = kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL && search->in_virtual_threads;
  return wanted ? add_local(search, tag, kind, info) : 0;
}

// Removes the tags. If there is a list, the object with tag n is stored at index n - 1.
static void collect_objects(JNIEnv *jni, jsize tags, jweak *objects) {
  for (jsize done = 0; done < tags; done += TAGS_AT_ONCE) {
    jlong wanted[TAGS_AT_ONCE];
    for (jsize i = 0; i < TAGS_AT_ONCE; i++) wanted[i] = done + i + 1;
    jint count = 0;
    jobject *found = NULL;
    jlong *numbers = NULL;
    if ((*jni)->PushLocalFrame(jni, TAGS_AT_ONCE) != JNI_OK) return;
    if ((*jvmti)->GetObjectsWithTags(jvmti, TAGS_AT_ONCE, wanted, &count, &found, &numbers) ==
        JVMTI_ERROR_NONE) {
      for (jint i = 0; i < count; i++) {
        (*jvmti)->SetTag(jvmti, found[i], 0);
        if (objects != NULL && numbers[i] <= tags && !(*jni)->ExceptionCheck(jni)) {
          objects[numbers[i] - 1] = (*jni)->NewWeakGlobalRef(jni, found[i]);
        }
        (*jni)->DeleteLocalRef(jni, found[i]);
      }
      base_free(found);
      base_free(numbers);
    }
    (*jni)->PopLocalFrame(jni, NULL);
  }
}

static bool is_constant_of_code(const Root *root) {
  jboolean is_native;
  return root->jni_local && root->method != NULL &&
         (*jvmti)->IsMethodNative(jvmti, root->method, &is_native) == JVMTI_ERROR_NONE &&
         !is_native;
}

// The caller must keep the methods' classes from being unloaded.
static void name_methods(JNIEnv *jni, Search *search, jobjectArray methods) {
  jmethodID named = NULL;
  jstring name = NULL;
  for (jsize i = 0; i < search->count && !(*jni)->ExceptionCheck(jni); i++) {
    Root *root = &search->roots[i];
    if (is_constant_of_code(root)) root->tag = 0;
    if (root->tag == 0 || root->method == NULL) continue;
    if (root->method != named) {
      char text[LONGEST_NAME];
      if (name != NULL) (*jni)->DeleteLocalRef(jni, name);
      name = names_of_method(jni, root->method, text) ? (*jni)->NewStringUTF(jni, text) : NULL;
      named = root->method;
    }
    if (name != NULL) (*jni)->SetObjectArrayElement(jni, methods, i, name);
  }
}

// The methods were running during the search, so their classes can be unloaded only by a collection
// that begins afterwards. Returns false if one may have come before those classes were held. It
// holds no others, since the application may need its dead loaders collected meanwhile.
static bool hold_declaring_classes(const Search *search) {
  jmethodID held = NULL;
  for (jsize i = 0; i < search->count && base_pauses() == search->pauses; i++) {
    jmethodID method = search->roots[i].method;
    if (method == NULL || method == held) continue;
    jclass kept_by_the_frame;
    if ((*jvmti)->GetMethodDeclaringClass(jvmti, method, &kept_by_the_frame) != JVMTI_ERROR_NONE) {
      return false;
    }
    held = method;
  }
  return base_pauses() == search->pauses;
}

static bool name_methods_safely(JNIEnv *jni, Search *search, jobjectArray methods) {
  if ((*jni)->PushLocalFrame(jni, search->count + 16) != JNI_OK) return false;
  bool safe = hold_declaring_classes(search);
  if (safe) name_methods(jni, search, methods);
  (*jni)->PopLocalFrame(jni, NULL);
  return safe;
}

static jlongArray list_holders(JNIEnv *jni, const Search *search) {
  jlongArray holders = (*jni)->NewLongArray(jni, 2 * search->count);
  for (jsize i = 0; holders != NULL && i < search->count; i++) {
    jlong pair[] = {search->roots[i].tag - 1, search->roots[i].thread_id};
    (*jni)->SetLongArrayRegion(jni, holders, 2 * i, 2, pair);
    if ((*jni)->ExceptionCheck(jni)) return NULL;
  }
  return holders;
}

// Returns NULL if the heap has no room, with the exception cleared so that the tags can come off.
static jobjectArray new_array(JNIEnv *jni, jsize length, jclass element) {
  jobjectArray array = (*jni)->NewObjectArray(jni, length, element, NULL);
  if (array == NULL) (*jni)->ExceptionClear(jni);
  return array;
}

// A weak reference to each tagged object. This thread may have to wait for a collection at any
// allocation, and must not then keep what the application has dropped.
static jobjectArray refer_weakly(JNIEnv *jni, jsize tags) {
  jmethodID make = (*jni)->GetMethodID(jni, weak_class, "<init>", "(Ljava/lang/Object;)V");
  jobjectArray references = make == NULL ? NULL : new_array(jni, tags, weak_class);
  jweak *objects = references == NULL ? NULL : calloc((size_t)tags + 1, sizeof(jweak));
  collect_objects(jni, tags, objects);
  if (objects == NULL) return NULL;
  for (jsize i = 0; i < tags; i++) {
    bool is_wanted = objects[i] != NULL && !(*jni)->ExceptionCheck(jni);
    jobject reference = is_wanted ? (*jni)->AllocObject(jni, weak_class) : NULL;
    if (reference != NULL) {
      jobject object = (*jni)->NewLocalRef(jni, objects[i]);
      (*jni)->CallNonvirtualVoidMethod(jni, reference, weak_class, make, object);
      if (!(*jni)->ExceptionCheck(jni))
        (*jni)->SetObjectArrayElement(jni, references, i, reference);
      (*jni)->DeleteLocalRef(jni, object);
      (*jni)->DeleteLocalRef(jni, reference);
    }
    if (objects[i] != NULL) (*jni)->DeleteWeakGlobalRef(jni, objects[i]);
  }
  free(objects);
  return references;
}

static jobjectArray describe(JNIEnv *jni, Search *search) {
  jobjectArray methods = new_array(jni, search->count, string_class);
  bool named = methods != NULL && name_methods_safely(jni, search, methods);
  (*jni)->ExceptionClear(jni);
  jobjectArray objects = refer_weakly(jni, search->tags);
  if (objects == NULL || (*jni)->ExceptionCheck(jni)) return NULL;
  jobject parts[] = {objects, list_holders(jni, search), named ? methods : NULL};
  jobjectArray result = parts[1] == NULL ? NULL : new_array(jni, COUNT(parts), object_class);
  for (jsize i = 0; result != NULL && i < (jsize)COUNT(parts); i++) {
    (*jni)->SetObjectArrayElement(jni, result, i, parts[i]);
    if ((*jni)->ExceptionCheck(jni)) return NULL;
  }
  return result;
}

jobjectArray JNICALL roots_find(JNIEnv *jni, jobject self, jlong caller_id,
                                jobjectArray virtual_threads, jclass ignored) {
  Search search = {.caller_id = caller_id, .roots = malloc(MOST_ROOTS * sizeof(Root))};
  if (search.roots == NULL) return NULL;
  bool of_platform = virtual_threads == NULL;
  jobject marked = of_platform ? ignored : virtual_threads;
  jvmtiHeapCallbacks callbacks = {.heap_reference_callback =
                                      of_platform ? on_root : on_way_to_threads};
  (*jvmti)->SetTag(jvmti, marked, of_platform ? TAG_IGNORED_CLASS : TAG_THREAD_ARRAY);
  jvmtiError error = (*jvmti)->FollowReferences(jvmti, 0, NULL, NULL, &callbacks, &search);
  (*jvmti)->SetTag(jvmti, marked, 0);
  // On JDK 17, -Xcheck:jni would count our many local references against the sampler's callback.
  sampler_ignore_this_thread(true);
  jobjectArray result = describe(jni, &search);
  sampler_ignore_this_thread(false);
  free(search.roots);
  return error == JVMTI_ERROR_NONE && search.count < MOST_ROOTS ? result : NULL;
}
