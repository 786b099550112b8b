// Runs Embedding.Guest on the process's first thread. Usage: embedder MODE [VM options]
#include <jni.h>
#include <stdio.h>

static void note_exit(jint status) { printf("exit hook %d\n", status); }

static int created_vms(void) {
  JavaVM* vm;
  jsize count;
  JNI_GetCreatedJavaVMs(&vm, 1, &count);
  return count;
}

int main(int argc, char** argv) {
  setvbuf(stdout, NULL, _IONBF, 0);
  JavaVMOption options[8] = {{"exit", note_exit}};
  for (int i = 2; i < argc; i++) options[i - 1].optionString = argv[i];
  JavaVMInitArgs arguments = {.version = JNI_VERSION_10, .nOptions = argc - 1, .options = options};
  JavaVM *vm, *second_vm;
  JNIEnv *env, *second_env;
  printf("before: %d VMs\n", created_vms());
  if (JNI_CreateJavaVM(&vm, (void**)&env, &arguments) != JNI_OK) return 3;
  printf("after: %d VMs\n", created_vms());

  jclass guest = (*env)->FindClass(env, "Embedding$Guest");
  jobject words = (*env)->NewObjectArray(env, 1, (*env)->FindClass(env, "java/lang/String"), (*env)->NewStringUTF(env, argv[1]));
  printf("a second VM: %d\n", JNI_CreateJavaVM(&second_vm, (void**)&second_env, &arguments));
  printf("a future version: %d\n", (*vm)->GetEnv(vm, (void**)&second_env, 0x00630000));
  (*env)->CallStaticVoidMethod(env, guest, (*env)->GetStaticMethodID(env, guest, "main", "([Ljava/lang/String;)V"), words);
  printf("destroyed: %d\n", (*vm)->DestroyJavaVM(vm));
  printf("at the end: %d VMs\n", created_vms());
  return 0;
}
