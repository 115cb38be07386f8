// The threads that help the CPU back end's callers. OpenMP's own threads spin between loops, and a loop waits
// for each of them to get a core, which on a busy machine takes milliseconds. These sleep, and a caller waits
// only for those that have started on its work.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace voxhood::detail {

class ThreadPool {
 public:
  /// Takes pieces of some work until none is left. It must not throw.
  using Drain = void (*)(void* work);

  /// The process's pool. It is never destroyed, so that a user's static objects can still use it at exit.
  static ThreadPool& instance() {
    // No lock guards this, because a fork could copy it locked.
    static constinit std::atomic<ThreadPool*> current{nullptr};
    ThreadPool* pool = current.load();
    if (pool != nullptr) return *pool;
#ifndef _WIN32
    // The child of a fork has none of the threads, so it starts a pool of its own.
    pthread_atfork(nullptr, nullptr, [] { current.store(nullptr); });
#endif
    auto fresh = std::make_unique<ThreadPool>();
    return current.compare_exchange_strong(pool, fresh.get()) ? *fresh.release() : *pool;
  }

  /// Calls drain(work) on this thread and on up to `helpers` others, and returns when those calls have. Any
  /// number of threads may share work at once.
  void share(Drain drain, void* work, std::size_t helpers) {
    Offer offer{drain, work, helpers};
    std::unique_lock lock(mutex_);
    grow_to(helpers);
    *link_to(nullptr) = &offer;
    const bool wants_all = helpers >= threads_;
    lock.unlock();
    if (wants_all) offered_.notify_all();
    for (std::size_t woken = 0; !wants_all && woken < helpers; ++woken) offered_.notify_one();

    drain(work);
    lock.lock();
    withdraw(offer);
    offer.finished.wait(lock, [&] { return offer.working == 0; });
  }

 private:
  /// It is listed while it has vacancies.
  struct Offer {
    Drain drain;
    void* work;
    std::size_t vacancies;
    std::size_t working = 0;
    Offer* next = nullptr;
    std::condition_variable finished{};
  };

  Offer** link_to(const Offer* offer) {
    Offer** link = &first_;
    while (*link != offer) link = &(*link)->next;
    return link;
  }

  void withdraw(Offer& offer) {
    if (offer.vacancies > 0) *link_to(&offer) = offer.next;
    offer.vacancies = 0;
  }

  void grow_to(std::size_t threads) {
    try {
      for (; threads_ < threads; ++threads_) std::thread([this] { serve(); }).detach();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads do the same work.
    }
  }

  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      offered_.wait(lock, [this] { return first_ != nullptr; });
      Offer& offer = *first_;
      if (--offer.vacancies == 0) first_ = offer.next;
      ++offer.working;
      lock.unlock();
      offer.drain(offer.work);
      lock.lock();
      withdraw(offer);
      if (--offer.working == 0) offer.finished.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable offered_;
  Offer* first_ = nullptr;
  std::size_t threads_ = 0;
};

}  // namespace voxhood::detail
