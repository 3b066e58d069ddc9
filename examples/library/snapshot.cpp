// Renders a scene in memory, saves the picture, and prints the hash of its pixels.
#include <iostream>
#include <tripod/session.hpp>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: snapshot SCENE PICTURE\n";
    return 2;
  }
  try {
    tripod::Session session;
    const tripod::Report report = session.capture({.scene = argv[1], .options = {{"size", "256x256"}}});
    const tripod::Capture& capture = report.captures.front();
    tripod::save_image(argv[2], capture.image);
    std::cout << capture.hash << '\n';
    return report.failure ? static_cast<int>(report.failure->code()) : 0;
  } catch (const tripod::Error& error) {
    std::cerr << error.what() << '\n';
    return static_cast<int>(error.code());
  }
}
